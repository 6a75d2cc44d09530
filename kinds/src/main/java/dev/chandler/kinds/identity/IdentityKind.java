package dev.chandler.kinds.identity;

import dev.chandler.api.IdentitySpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Grant;
import dev.chandler.core.Kind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.Overrides;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.bucket.BucketOutputs;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/** An IAM role with just the access asked for, whose credentials are handed to pods. */
public final class IdentityKind implements Kind<IdentitySpec> {
  public static final Overrides OVERRIDES =
      new Overrides(
          "aws_iam_role",
          """
          {"type": "object", "properties": {
            "description": {"type": "string", "maxLength": 1000},
            "path": {"type": "string", "maxLength": 512, "pattern": "/([A-Za-z0-9+=,.@_-]+/)*"},
            "max_session_duration": {"type": "integer", "minimum": 3600, "maximum": 43200},
            "force_detach_policies": {"type": "boolean"}}}
          """);

  private static final int MAX_NAME_LENGTH = 64;

  private record Known(String name, String region, String accountId, String roleArn) {}

  @Override
  public List<Reference> references(IdentitySpec spec) {
    return Stream.concat(
            Stream.of(CloudAccount.of(spec)), spec.access().stream().map(IdentityKind::bucket))
        .distinct()
        .toList();
  }

  @Override
  public List<Problem> problems(IdentitySpec spec) {
    return Placement.problems(spec, OVERRIDES);
  }

  @Override
  public Blueprint blueprint(IdentitySpec spec, Context context) {
    var place = Placement.of(spec, context, MAX_NAME_LENGTH);
    var account = place.account();
    var access = spec.access().stream().map(each -> resolve(each, context, account)).toList();
    var path = spec.overrides() == null ? "/" : spec.overrides().path("path").asText("/");
    var roleArn =
        "arn:"
            + account.partition()
            + ":iam::"
            + account.accountId()
            + ":role"
            + path
            + place.name();
    var session = new Session(place.connection(), roleArn, Session.nameFor(context.address()));
    var policy = AccessPolicy.document(access, account.dnsSuffix());
    return new Blueprint(
        place.save(),
        Outputs.of(new Known(place.name(), place.region(), account.accountId(), roleArn)),
        List.of(
            new Stage("role", _ -> new RoleStep(spec, place, policy)),
            new Stage("proof", _ -> new AccessProof(session, access))),
        _ -> Optional.of(CredentialFiles.binding(session, context.generation())));
  }

  @Override
  public Grant issue(Outputs lease, Tools tools) {
    var session = lease.as(Session.class);
    try {
      return CredentialFiles.grant(session.start(tools.get(Aws.class)));
    } catch (SdkException e) {
      throw Failure.temporary(AwsErrors.describe("assuming " + session.roleArn(), e));
    }
  }

  private static Reference bucket(IdentitySpec.Access access) {
    return new Reference("Bucket", access.bucket());
  }

  private static BucketAccess resolve(
      IdentitySpec.Access access, Context context, CloudAccount account) {
    var bucket = context.outputsOf(bucket(access)).as(BucketOutputs.class);
    if (!bucket.accountId().equals(account.accountId())) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          "spec.access: Bucket "
              + access.bucket()
              + " is in AWS account "
              + bucket.accountId()
              + ", and this Identity in "
              + account.accountId(),
          "Give both the same Account.");
    }
    return new BucketAccess(bucket, access.level());
  }
}
