package dev.chandler.tofu.engine;

import static java.util.Objects.requireNonNull;

import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Looks for each named resource that state lacks, before anything is created.
 *
 * <p>What is ours is imported, so recovery from a crash or a lost state is the normal path. What is
 * someone else's is never touched.
 *
 * @param imports the ids of those that exist and are ours, by address
 * @param absent those that do not exist
 */
record Claims(Map<String, String> imports, List<Resource> absent) {
  static Claims look(Stack stack, State state, Job job) {
    var imports = new TreeMap<String, String>();
    var absent = new ArrayList<Resource>();
    for (var resource : stack.resources()) {
      var lookup = resource.lookup();
      if (lookup != null && !state.has(resource.address())) {
        lookup
            .find(job.tools())
            .ifPresentOrElse(
                found -> imports.put(resource.address(), claim(resource, lookup.id(), found, job)),
                () -> absent.add(resource));
      }
    }
    return new Claims(imports, absent);
  }

  /** Some services tag in a second call, so a crash can leave our resource with no owner tag. */
  private static String claim(Resource resource, String id, Lookup.Existing found, Job job) {
    var ours =
        found.owner() == null
            ? job.stored(intent(resource)).filter(id::equals).isPresent()
            : found.owner().equals(job.ledger().address().mark());
    if (!ours) {
      throw Failure.permanent(
          Reason.NameTaken,
          resource.type() + " " + id + " already exists, and is not this object's",
          "Chandler has not touched it. Declare this object again with another spec.name.");
    }
    return id;
  }

  /** Records, ahead of the create, that these names were free. */
  void declareIntent(Job job) {
    absent.forEach(resource -> job.store(intent(resource), requireNonNull(resource.lookup()).id()));
  }

  /** Withdraws each intent that was carried out, or that is seen to have come to nothing. */
  static void settleIntent(Stack stack, State state, Job job) {
    for (var resource : stack.resources()) {
      var lookup = resource.lookup();
      if (lookup != null
          && job.stored(intent(resource)).isPresent()
          && (state.has(resource.address()) || lookup.find(job.tools()).isEmpty())) {
        job.store(intent(resource), null);
      }
    }
  }

  String importBlocks() {
    var blocks =
        imports.entrySet().stream()
            .map(it -> Map.of("to", it.getKey(), "id", it.getValue()))
            .toList();
    return Json.pretty(Map.of("import", blocks));
  }

  private static String intent(Resource resource) {
    return "creating/" + resource.address();
  }
}
