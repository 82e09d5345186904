import {
  type AndNode,
  type OperationNode,
  type OrNode,
  ParensNode,
  PostgresDialect,
  PostgresQueryCompiler,
  RawNode,
  type UnaryOperationNode,
} from 'kysely';

const parenthesizeRaw = (node: OperationNode) => (RawNode.is(node) ? ParensNode.create(node) : node);

/**
 * Kysely inserts a raw fragment as written, so `.where(id).where(sql`a or b`)` would compile to `id and a or b` and
 * match the rows of other ids. This compiler parenthesizes every raw operand of `and`, `or` and `not`.
 */
class ParenthesizingCompiler extends PostgresQueryCompiler {
  protected override visitAnd(node: AndNode): void {
    super.visitAnd({ ...node, left: parenthesizeRaw(node.left), right: parenthesizeRaw(node.right) });
  }

  protected override visitOr(node: OrNode): void {
    super.visitOr({ ...node, left: parenthesizeRaw(node.left), right: parenthesizeRaw(node.right) });
  }

  protected override visitUnaryOperation(node: UnaryOperationNode): void {
    super.visitUnaryOperation({ ...node, operand: parenthesizeRaw(node.operand) });
  }
}

export class ParenthesizingDialect extends PostgresDialect {
  override createQueryCompiler() {
    return new ParenthesizingCompiler();
  }
}
