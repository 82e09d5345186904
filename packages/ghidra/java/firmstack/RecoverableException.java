package firmstack;

/**
 * An input error after which the JVM can be reused. The driver builds the user's message from `code` and the detail.
 */
final class RecoverableException extends Exception {

  final String code;

  RecoverableException(String code, String detail) {
    super(detail);
    this.code = code;
  }
}
