package dev.chandler.tofu.hcl;

/** A piece of HCL. The text of a string is what is between its quotes. */
public record Token(Type type, String text, int line) {
  /** What it is. */
  public enum Type {
    WORD,
    STRING,
    /** A heredoc, or a string with code in it. */
    TEMPLATE,
    SYMBOL
  }

  static final String NEWLINE = "\n";

  public boolean is(String symbol) {
    return type == Type.SYMBOL && text.equals(symbol);
  }

  /** Whether it can be a label or a key. */
  public boolean isName() {
    return type == Type.WORD || type == Type.STRING;
  }

  /** How it changes the depth of brackets. */
  int nesting() {
    return is("{") || is("[") || is("(") ? 1 : is("}") || is("]") || is(")") ? -1 : 0;
  }
}
