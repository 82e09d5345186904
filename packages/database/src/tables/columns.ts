import type { ColumnType } from 'kysely';

/** A JSON column, which is read as a parsed value and written as JSON text. */
export type Json<T> = ColumnType<T, string, string>;
export type OptionalJson<T> = ColumnType<T | null, string | null | undefined, string | null>;
