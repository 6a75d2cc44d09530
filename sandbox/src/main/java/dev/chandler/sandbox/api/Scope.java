package dev.chandler.sandbox.api;

import dev.chandler.sandbox.wire.Call;

/** An account and a region. Resource names are unique within a scope. */
public record Scope(String account, String region) {
  public static Scope of(Call call) {
    return new Scope(call.account(), call.region());
  }

  public String arn(String service, String resource) {
    return "arn:aws:" + service + ":" + region + ":" + account + ":" + resource;
  }
}
