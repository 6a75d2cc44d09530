package dev.chandler.sandbox.wire;

/** A request whose signature has been verified. */
public record Call(Caller caller, String region, Operation operation, Request request) {
  public String account() {
    return caller.account();
  }
}
