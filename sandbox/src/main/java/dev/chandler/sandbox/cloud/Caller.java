package dev.chandler.sandbox.cloud;

import com.google.common.base.Splitter;

/**
 * Who signed a request: a user, who administers its account, or a session of a role.
 *
 * @param principal the ARN of the user or role
 * @param session empty for a user
 */
record Caller(String principal, String session) {
  boolean isUser() {
    return session.isEmpty();
  }

  String account() {
    return accountOf(principal);
  }

  String name() {
    return nameOf(principal);
  }

  String arn() {
    return isUser()
        ? principal
        : "arn:aws:sts::" + account() + ":assumed-role/" + name() + "/" + session;
  }

  static String accountOf(String arn) {
    return Splitter.on(':').splitToList(arn).get(4);
  }

  static String nameOf(String arn) {
    return arn.substring(arn.lastIndexOf('/') + 1);
  }
}
