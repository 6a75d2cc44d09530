package dev.chandler.aws.kafka;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/**
 * Makes the ACLs of each working login exactly those of the spec, and proves the current login by
 * logging in. An adopted user whose spec asks for no ACLs keeps its existing ones.
 *
 * @param allowed false once the cluster is no longer shared with the user's namespace
 */
record AclStep(KafkaUserSpec spec, UserLogins user, Logins logins, boolean allowed)
    implements Step {
  /** The key that stores the first login's user name, once this object manages its ACLs. */
  private static final String KEPT_FOR = "kept-for";

  /** The key that stores the ids of the {@link DenyCopies}. */
  private static final String COPIES = "deny-copies";

  @Override
  public String fingerprint() {
    var inputs =
        Lists.<Object>newArrayList(
            user.cluster().arn(), user.login(logins.current()), Acls.describe(wanted()), logsIn());
    if (logins.overlap()) {
      inputs.add(working());
    }
    return Json.digest(inputs);
  }

  private boolean logsIn() {
    return allowed && !(user.place().adopted() && user.password().found());
  }

  private List<String> working() {
    return logins.working().stream().map(user::username).toList();
  }

  private Set<AclBinding> wanted() {
    return grantedTo(working());
  }

  private Set<AclBinding> grantedTo(Collection<String> usernames) {
    return allowed ? forEach(usernames, it -> Acls.of(spec, it)) : Set.of();
  }

  /** These user names, and the second login's if the object may have one. */
  private Set<String> withSecond(Stream<String> usernames) {
    return Stream.concat(
            usernames, Stream.of(user.username(Slot.SECOND)).filter(_ -> user.mayHaveTwo()))
        .collect(toSet());
  }

  @Override
  public Plan plan(StepContext context) {
    if (!user.cluster().exists() || (!user.seesAcls() && context.stored(KEPT_FOR).isEmpty())) {
      return Plan.of(Acls.actions(Action.Verb.CREATE, wanted()), () -> Outputs.NONE);
    }
    if (wanted().isEmpty() && (user.place().adopted() || !logsIn())) {
      return planRemoval(context);
    }
    // A retained user that is declared again under another name may leave two names behind.
    var earlier = context.stored(KEPT_FOR);
    var managed =
        Streams.concat(
            earlier.stream(),
            earlier.filter(context.ledger().lineage()::generated).map(Slot.SECOND::name).stream(),
            Stream.of(user.username(Slot.FIRST)));
    return converge(context, withSecond(managed), working());
  }

  @Override
  public Plan planRemoval(StepContext context) {
    var cluster = user.cluster();
    var clusterIsThere =
        new ClusterLookups(user.place().at(cluster.region(), cluster.name()))
            .settled()
            .filter(
                it ->
                    it.path("clusterArn").asText().equals(cluster.arn())
                        && it.at("/clientAuthentication/sasl/scram/enabled").asBoolean())
            .isPresent();
    return context
        .stored(KEPT_FOR)
        .filter(_ -> clusterIsThere)
        .map(name -> converge(context, withSecond(Stream.of(name)), List.of()))
        .orElse(Plan.nothing(Outputs.NONE));
  }

  /** If the user's name is changing, its pods still need the old name's ACLs. */
  @Override
  public Plan planWithdrawal(StepContext context) {
    var first = user.username(Slot.FIRST);
    if (!context.stored(KEPT_FOR).equals(Optional.of(first))) {
      return Plan.nothing(Outputs.NONE);
    }
    var brokers = KafkaAdmin.asAdmin(user.cluster(), user.place());
    var usernames = withSecond(Stream.of(first));
    var surplus =
        Sets.difference(
            forEach(usernames, it -> brokers.acls(Acls.allowing(it))), grantedTo(usernames));
    return Plan.of(
        Acls.actions(Action.Verb.DELETE, surplus),
        () -> {
          brokers.delete(surplus);
          return Outputs.NONE;
        });
  }

  /** Gives the spec's ACLs to the working user names, and takes all from the other managed ones. */
  private Plan converge(StepContext context, Set<String> managed, List<String> working) {
    var brokers = KafkaAdmin.asAdmin(user.cluster(), user.place());
    var acls = grantedTo(working);
    var present = forEach(managed, it -> brokers.acls(Acls.allowing(it)));
    var missing = Sets.difference(acls, present);
    var surplus = Sets.difference(present, acls);
    var copies = denyCopies(context, brokers, working);
    return Plan.of(
        Stream.of(
                user.cluster().enforceAcls() || missing.isEmpty()
                    ? List.<Action>of()
                    : Acls.closings(missing, brokers.acls(AclBindingFilter.ANY)),
                Acls.actions(Action.Verb.DELETE, Sets.union(surplus, copies.surplus())),
                Acls.actions(Action.Verb.CREATE, Sets.union(missing, copies.missing())))
            .flatMap(List::stream)
            .toList(),
        () -> {
          brokers.delete(surplus);
          context.store(KEPT_FOR, user.username(Slot.FIRST));
          brokers.delete(copies.surplus());
          var ids = copies.wanted().stream().map(DenyCopies::id).sorted().toList();
          context.store(COPIES, ids.isEmpty() ? null : Json.write(ids));
          brokers.create(copies.missing());
          brokers.create(missing);
          return Outputs.NONE;
        });
  }

  private DenyCopies denyCopies(StepContext context, KafkaAdmin brokers, List<String> working) {
    var own = user.slots().stream().map(it -> it.name(user.place().name())).toList();
    return DenyCopies.of(
        logins.equals(Logins.ONLY_FIRST) && context.stored(COPIES).isEmpty()
            ? Set.of()
            : forEach(own, it -> brokers.acls(Acls.denying(it))),
        context.stored(COPIES).map(it -> Set.of(Json.read(it, String[].class))).orElse(Set.of()),
        working.stream().filter(own::contains).toList());
  }

  private static Set<AclBinding> forEach(
      Collection<String> usernames, Function<String, Set<AclBinding>> acls) {
    return usernames.stream().flatMap(it -> acls.apply(it).stream()).collect(toSet());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    if (!logsIn()) {
      return new Progress.Done(
          Outputs.note(
              "login", "The login was not checked: it is the one that its secret in AWS holds"));
    }
    var client = new KafkaAdmin(user.cluster(), user.login(logins.current()));
    if (logins.overlap()) {
      client.logInToEveryBroker();
    } else {
      client.logIn();
    }
    return new Progress.Done(Outputs.NONE);
  }
}
