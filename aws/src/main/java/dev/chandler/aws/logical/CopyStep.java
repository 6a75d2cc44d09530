package dev.chandler.aws.logical;

import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills a new database with a copy of another. It runs before the Secret is first published, so no
 * app has written to the database yet.
 *
 * @param original the outputs of the database to copy; null once the copy has worked
 * @param writer the login of the new database's owner
 */
record CopyStep(ServerAccess access, Reference name, @Nullable Outputs original, SqlLogin writer)
    implements ProofStep {
  static final String STAGE = "copy";

  @Override
  public String fingerprint() {
    return name.toString();
  }

  @Override
  public boolean isCheckedForDrift() {
    return false;
  }

  @Override
  public Plan plan(StepContext context) {
    if (context.hasHadResources()) {
      return Plan.nothing(Outputs.NONE);
    }
    if (original == null || original.is(Outputs.WITHDRAWN)) {
      throw Failure.waitingForDependency("Waiting for " + name + ", which it is to be a copy of");
    }
    var source = original.as(DatabaseOutputs.class);
    if (source.server().engine() != access.server().engine()) {
      throw Failure.invalid(
          "spec.cloneOf",
          "%s is in %s, and %s runs %s"
              .formatted(
                  name, source.server().engine(), access.server().name(), access.server().engine()),
          "Name a server with the same engine.");
    }
    if (access.server().exists()
        && !access.read(context, admin -> access.dialect().awaitsCopy(admin, writer.database()))) {
      return Plan.nothing(Outputs.NONE);
    }
    var reader = access.gateway().loginOf(Address.parse(source.address()));
    return Plan.of(
            List.of(new Action(Action.Verb.CREATE, "copy of " + name, false, List.of())),
            () ->
                copy(
                    source,
                    reader.orElseThrow(() -> Failure.temporary(name + " is not available")),
                    context))
        .checkedBy(() -> reader.ifPresent(it -> check(source, it, context)));
  }

  private void check(DatabaseOutputs source, SqlLogin reader, StepContext context) {
    access
        .gateway()
        .read(
            source.server(),
            reader,
            context.tenant(),
            it -> {
              it.server().onListedObjects(() -> access.dialect().checkCopyable(it.server()));
              return it;
            });
  }

  private Outputs copy(DatabaseOutputs source, SqlLogin reader, StepContext context) {
    access
        .gateway()
        .copy(
            source.server(),
            reader,
            access.server(),
            writer,
            context.tenant(),
            access.dialect()::copy);
    return Outputs.NONE;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
