import { lineitemOn } from '../mysql-scenario.js';

export default lineitemOn('mysql', 'MySQL to Arrow files');
