package dev.chandler.aws.logical;

import com.google.common.collect.Sets;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.postgres.Extensions;
import dev.chandler.core.Action;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import dev.chandler.core.StoredNames;
import java.util.List;
import java.util.Set;

/** Installs the extensions that the spec lists, and removes those that it no longer does. */
record ExtensionStep(ServerAccess access, Grantee owner, List<String> wanted) implements ProofStep {
  /** The key that stores the extensions that a spec has listed, and that have not been removed. */
  private static final String LISTED = "listed";

  @Override
  public String fingerprint() {
    return Json.digest(List.of(access.server().fingerprint(), wanted));
  }

  @Override
  public Plan plan(StepContext context) {
    var recorded = new StoredNames(context, LISTED);
    var listed = recorded.all();
    if (wanted.isEmpty() && listed.isEmpty()) {
      return Plan.nothing(Outputs.NONE);
    }
    var unwanted = Sets.difference(listed, Set.copyOf(wanted));
    var changes =
        access.server().exists()
            ? access.read(
                context,
                admin ->
                    new Extensions(owner.database(), owner.role()).changes(admin, wanted, unwanted))
            : wanted.stream()
                .map(it -> SqlChange.of(Action.Verb.CREATE, "extension " + it, _ -> {}))
                .toList();
    return Plan.of(
        changes.stream().map(SqlChange::action).toList(),
        () -> {
          // An extension is recorded before it is installed, so that an undone edit removes it.
          recorded.add(wanted);
          access.apply(context, changes);
          recorded.set(Set.copyOf(wanted));
          return Outputs.NONE;
        });
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
