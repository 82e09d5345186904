import { config } from 'zod';

// Zod calls `new Function` when the first schema is created, which the content security policy blocks and reports.
// Import this module before any module that defines a schema.
config({ jitless: true });
