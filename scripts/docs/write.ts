import { writeFileSync } from 'node:fs';
import { readPage } from './pages';
import { PAGES_WITH_TABLES, withCurrentTables } from './tables';

for (const page of PAGES_WITH_TABLES) writeFileSync(page, withCurrentTables(readPage(page)));
