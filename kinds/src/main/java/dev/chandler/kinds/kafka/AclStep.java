package dev.chandler.kinds.kafka;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.chandler.core.Action;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.kinds.aws.Placement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/**
 * Makes a user's ACLs exactly those of its spec, and proves the user by logging in. An adopted user
 * that asks for none keeps those that it has.
 *
 * @param logsIn whether its password is to be tried
 */
record AclStep(
    ClusterOutputs cluster,
    Placement place,
    ScramSecret.Login login,
    Set<AclBinding> wanted,
    boolean logsIn)
    implements Step {
  /** The user name whose ACLs this object keeps. */
  private static final String KEPT_FOR = "kept-for";

  @Override
  public String fingerprint() {
    return Json.digest(List.of(cluster.arn(), login, Acls.describe(wanted), logsIn));
  }

  @Override
  public Plan plan(Job job) {
    if (!cluster.exists()) {
      return Plan.of(Acls.actions(Action.Verb.CREATE, wanted), () -> Outputs.NONE);
    }
    if (wanted.isEmpty() && (place.adopted() || !logsIn)) {
      return planRemoval(job);
    }
    return converge(
        job,
        Stream.concat(job.stored(KEPT_FOR).stream(), Stream.of(login.username())).collect(toSet()),
        wanted);
  }

  @Override
  public Plan planRemoval(Job job) {
    var clusterIsThere =
        new ClusterLookups(place.at(cluster.region(), cluster.name()))
            .settled(job.tools())
            .filter(
                it ->
                    it.path("clusterArn").asText().equals(cluster.arn())
                        && it.at("/clientAuthentication/sasl/scram/enabled").asBoolean())
            .isPresent();
    return job.stored(KEPT_FOR)
        .filter(_ -> clusterIsThere)
        .map(name -> converge(job, Set.of(name), Set.of()))
        .orElse(Plan.nothing(Outputs.NONE));
  }

  private Plan converge(Job job, Set<String> usernames, Set<AclBinding> acls) {
    var brokers = Brokers.asAdmin(cluster, place, job.tools());
    var present =
        usernames.stream()
            .flatMap(name -> brokers.acls(Acls.allowing(name)).stream())
            .collect(toSet());
    var missing = Sets.difference(acls, present);
    var surplus = Sets.difference(present, acls);
    return Plan.of(
        Stream.of(
                cluster.enforceAcls() || missing.isEmpty()
                    ? List.<Action>of()
                    : Acls.closings(missing, brokers.acls(AclBindingFilter.ANY)),
                Acls.actions(Action.Verb.DELETE, surplus),
                Acls.actions(Action.Verb.CREATE, missing))
            .flatMap(List::stream)
            .toList(),
        () -> {
          brokers.delete(surplus);
          job.store(KEPT_FOR, login.username());
          brokers.create(missing);
          return Outputs.NONE;
        });
  }

  @Override
  public Progress prove(Job job, Outputs outputs) {
    if (logsIn) {
      new Brokers(cluster, login).logIn();
    }
    return new Progress.Done(
        logsIn
            ? Outputs.NONE
            : Outputs.note(
                "login", "The login was not checked: it is the one that its secret in AWS holds"));
  }
}
