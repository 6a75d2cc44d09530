package dev.chandler.aws.database;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Locks the logins of the namespaces that an object is no longer shared with. A tenant's own object
 * does that first. This step covers the logins whose object is gone, as after a Retain.
 *
 * @param selector the object's {@code sharedWith}. It only starts the step, which reads the present
 *     selector, so that an edit that is held does not lock out a namespace that it adds.
 * @param sharers the objects that may share with a namespace; the first is this step's own
 * @param tenantOf the namespace that needs consent for a login, if the login is this step's concern
 * @param wasShared whether a failure is worth a note
 */
public record SharingStep(
    ServerAccess access,
    @Nullable NamespaceSelector selector,
    List<Address> sharers,
    Function<Mark, Optional<String>> tenantOf,
    boolean wasShared)
    implements ProofStep {

  public static final String STAGE = "sharing";

  /** The saved value that keeps this stage in a blueprint once its object has been shared. */
  public static final String WAS_SHARED = "shared";

  @Override
  public String fingerprint() {
    return Json.digest(Arrays.asList(access.server().fingerprint(), selector));
  }

  @Override
  public boolean onlyWithdraws() {
    return true;
  }

  /** The operator needs no route to a server that nobody uses, so a failure is only a note. */
  @Override
  public Plan plan(StepContext context) {
    try {
      var logins = ofOtherNamespaces(context);
      if (logins.isEmpty()) {
        return Plan.nothing(Outputs.NONE);
      }
      var isSelected =
          sharers.stream().map(access.gateway()::sharing).reduce(Predicate::or).orElseThrow();
      var unselected = Multimaps.filterKeys(logins, it -> !isSelected.test(it)).values();
      var changes = access.locking(List.copyOf(unselected));
      return Plan.of(
          changes.stream().map(SqlChange::action).toList(), () -> apply(changes, context));
    } catch (Failure failure) {
      return Plan.nothing(wasShared ? note(failure) : Outputs.NONE);
    }
  }

  /** One tenant's trouble neither spares the others, nor keeps a new password out of the Secret. */
  private Outputs apply(List<SqlChange> changes, StepContext context) {
    var outputs = Outputs.NONE;
    for (var change : changes) {
      try {
        access.apply(context, List.of(change));
      } catch (Failure failure) {
        outputs = note(failure);
      }
    }
    return outputs;
  }

  private static Outputs note(Failure failure) {
    return Outputs.note(
        STAGE,
        "Until the next drift check, a namespace that it is no longer shared with may keep a login. "
            + failure.message().replaceFirst("\\.$", ""));
  }

  private ListMultimap<String, FoundLogin> ofOtherNamespaces(StepContext context) {
    var logins = MultimapBuilder.treeKeys().arrayListValues().<String, FoundLogin>build();
    if (access.server().exists()) {
      for (var login : access.read(context, access.dialect()::markedLogins)) {
        login
            .mark()
            .flatMap(tenantOf)
            .filter(it -> !it.equals(context.tenant()))
            .ifPresent(it -> logins.put(it, login));
      }
    }
    return logins;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
