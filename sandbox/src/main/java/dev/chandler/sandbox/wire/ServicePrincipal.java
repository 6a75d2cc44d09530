package dev.chandler.sandbox.wire;

/**
 * An AWS service that acts for one of a customer's resources, as SNS does for a topic.
 *
 * @param name such as {@code sns.amazonaws.com}
 */
public record ServicePrincipal(String name, String sourceArn, String sourceAccount)
    implements Principal {
  @Override
  public String arn() {
    return name;
  }
}
