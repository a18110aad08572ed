import { defineConfig } from '../core/config';

// Where there is a mailroom.config.ts, the build puts it in place of this file.
export default defineConfig({});
