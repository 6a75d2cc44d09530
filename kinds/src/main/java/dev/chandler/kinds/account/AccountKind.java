package dev.chandler.kinds.account;

import dev.chandler.api.AccountSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Kind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.kinds.aws.Connection;
import dev.chandler.kinds.aws.Tags;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An Account makes nothing. It is Ready once its credentials are seen to work. */
public final class AccountKind implements Kind<AccountSpec> {
  @Override
  public List<Reference> references(AccountSpec spec) {
    return List.of();
  }

  @Override
  public List<Problem> problems(AccountSpec spec) {
    return Tags.problems(spec.tags());
  }

  @Override
  public Blueprint blueprint(AccountSpec spec, Context context) {
    var connection = new Connection(spec.region(), spec.roleArn(), spec.endpoint());
    return new Blueprint(
        Map.of(),
        Outputs.of(spec),
        List.of(new Stage("credentials", _ -> new CallerProof(connection))),
        _ -> Optional.empty());
  }
}
