package dev.chandler.sandbox.wire;

import com.google.common.base.Splitter;

/**
 * The signer of a request: either a user, who is an administrator of its account, or a role
 * session.
 *
 * @param principal the ARN of the user or role
 * @param session empty for a user
 * @param hasTransitiveTags whether the session has tags that pass to every role that it assumes
 */
public record Caller(String principal, String session, boolean hasTransitiveTags)
    implements Principal {
  public static final String DEFAULT_ACCOUNT = "123456789012";

  public Caller(String principal, String session) {
    this(principal, session, false);
  }

  public boolean isUser() {
    return session.isEmpty();
  }

  public String account() {
    return accountOf(principal);
  }

  public String name() {
    return nameOf(principal);
  }

  @Override
  public String arn() {
    return isUser()
        ? principal
        : "arn:aws:sts::" + account() + ":assumed-role/" + name() + "/" + session;
  }

  public static String accountOf(String arn) {
    return Splitter.on(':').splitToList(arn).get(4);
  }

  public static String nameOf(String arn) {
    return arn.substring(arn.lastIndexOf('/') + 1);
  }
}
