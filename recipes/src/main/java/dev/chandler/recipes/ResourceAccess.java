package dev.chandler.recipes;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Statement;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** An Identity's access to a Resource. Its Recipe says what each level allows. */
record ResourceAccess(ResourceOutputs resource, IdentitySpec.Level level) implements Access {
  List<Statement> statements() {
    return resource.statements(level).stream().map(Statement::of).toList();
  }

  @Override
  public String describe() {
    return resource.name();
  }

  /**
   * Tries nothing: a module can create anything, so no harmless call is known that would test the
   * access.
   */
  @Override
  public void prove(Aws aws, Connection connection, AwsCredentialsProvider role) {}

  @Override
  public Outputs untried() {
    return Outputs.note(
        "resources",
        "Its access to Resources was not tried, since Chandler knows no call that would change nothing");
  }

  @Override
  public Optional<Failure> refusal() {
    return resource
        .refusal(level)
        .map(
            why ->
                Failure.permanent(
                    Reason.NotAllowed,
                    "spec.access: " + why,
                    "Remove it, or ask the Recipe's owner."));
  }
}
