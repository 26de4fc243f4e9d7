# An image of the querybasket command. docs/queue.md shows it as a worker.
FROM node:22-bookworm AS build
WORKDIR /source
RUN npm install --global pnpm@10.34.10
COPY . .
RUN pnpm install --frozen-lockfile \
  && pnpm --filter=querybasket... run build \
  && pnpm --filter=querybasket deploy --prod --config.inject-workspace-packages=true /app

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN install -d -o node -g node /data
USER node
WORKDIR /data
ENTRYPOINT ["node", "/app/bin/querybasket.js"]
CMD ["--help"]
