package dev.chandler.sandbox.sns;

import com.google.common.base.Splitter;
import dev.chandler.sandbox.api.Scope;

/** Identifies a topic, which may or may not exist. */
record TopicArn(Scope scope, String name) {
  /** Reads the ARN of a topic, or of a subscription, which is its topic's followed by an id. */
  static TopicArn parse(String arn) {
    if (!arn.matches("arn:aws:sns:[a-z\\d-]+:\\d{12}:[\\w.-]+(:[\\w-]+)?")) {
      throw SnsErrors.invalid("TopicArn");
    }
    var parts = Splitter.on(':').splitToList(arn);
    return new TopicArn(new Scope(parts.get(4), parts.get(3)), parts.get(5));
  }

  String text() {
    return scope.arn("sns", name);
  }

  String account() {
    return scope.account();
  }

  boolean isFifo() {
    return name.endsWith(".fifo");
  }
}
