package dev.chandler.kinds.rights;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that an Account's role needs. {@code account bootstrap} grants these, and {@code doctor} asks
 * IAM about them.
 */
public final class Rights {
  /** That of an Account which keeps state in a bucket, whatever its kinds. */
  public record State(AccountSpec.State state) implements Need {
    @Override
    public String policy() {
      return "state";
    }

    @Override
    public List<Right> rights(AccountSpec spec) {
      var rights =
          new ArrayList<>(
              List.of(
                  Right.of("s3", "ListBucket", "::" + state.bucket()),
                  Right.of(
                      "s3", "DeleteObject GetObject PutObject", "::" + state.bucket() + "/{any}")));
      if (state.kmsKeyArn() != null) {
        rights.add(Right.of("kms", "Decrypt GenerateDataKey", "*").on("{stateKey}"));
      }
      return rights;
    }
  }

  private Rights() {}

  /** Each need of any kind once, and then that of the Account's state. */
  public static List<Need> of(AccountSpec spec) {
    return Stream.concat(
            KindType.ALL.stream().flatMap(it -> it.needs().stream()).distinct(),
            Stream.ofNullable(spec.state()).map(State::new))
        .toList();
  }
}
