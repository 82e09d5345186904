import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { openDatabase } from '../src/pool.ts';

test('a raw SQL condition is parenthesized when it is combined with others', () => {
  const query = openDatabase('postgres://unused').deleteFrom('stages');
  const disjunction = sql`a or b`;
  expect(query.where('import_id', '=', 'id').where(disjunction).compile().sql).toMatch(/= \$1 and \(a or b\)$/);
  expect(query.where(disjunction).where('import_id', '=', 'id').compile().sql).toMatch(/where \(a or b\) and /);
  expect(query.where((eb) => eb.not(disjunction)).compile().sql).toMatch(/not \(a or b\)$/);
});
