package dev.chandler.sandbox.sns;

import java.util.Map;

/** A topic, with the attributes that can be set. */
record Topic(TopicArn arn, Map<String, String> attributes) {
  /** Returns an attribute, which is empty if it is not set. */
  String attribute(String name) {
    return attributes.getOrDefault(name, "");
  }
}
