import { lineitemOn } from '../mysql-scenario.js';

export default lineitemOn('mariadb', 'MariaDB to Arrow files');
