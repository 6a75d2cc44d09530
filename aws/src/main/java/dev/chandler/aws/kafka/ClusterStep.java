package dev.chandler.aws.kafka;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NotEmpty;
import dev.chandler.aws.Placement;
import dev.chandler.aws.ServerStep;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Makes the cluster, and proves it by asking MSK for its brokers.
 *
 * @param published the outputs with the addresses that pods were last given
 */
record ClusterStep(ClusterStack wanted, ClusterOutputs published) implements ServerStep {
  private static final int LEAST_GROWTH = 10;

  /** MSK's name for each list of brokers, by its key in the Secret. */
  private static final Map<String, String> BROKERS =
      Map.of(
          ClusterOutputs.PLAINTEXT, "bootstrapBrokerString",
          ClusterOutputs.TLS, "bootstrapBrokerStringTls",
          ClusterOutputs.IAM, "bootstrapBrokerStringSaslIam",
          ClusterOutputs.SCRAM, "bootstrapBrokerStringSaslScram");

  @Override
  public Placement place() {
    return wanted.place();
  }

  @Override
  public Stack stack() {
    return wanted.stack();
  }

  /**
   * The provider's read asks for the brokers, which MSK refuses for a failed cluster. A cluster
   * that is only about to be adopted is left to that refusal.
   */
  @Override
  public Optional<Failed> failed(StepContext context) {
    var cloud = new ClusterLookups(place());
    return cloud
        .settled()
        .filter(it -> ClusterLookups.hasFailed(it) && place().owns(ClusterLookups.tags(it)))
        .map(
            it ->
                new Failed(
                    cloud.failure(it),
                    ClusterLookups.tags(it),
                    () ->
                        place()
                            .aws()
                            .msk(place().connection())
                            .deleteCluster(it.path("clusterArn").asText())));
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return failed(context)
        .map(it -> deletion(it, context))
        .orElseGet(() -> ServerStep.super.planRemoval(context));
  }

  /** Storage that AWS has grown, and a version that someone has raised, are left as they are. */
  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    var cluster = new ClusterLookups(place()).own().orElse(null);
    var state = Engine.attributesIn(context.stored(STATE).orElse("{}"));
    var recorded = wanted.keeping(state);
    var fitted = cluster == null ? recorded : recorded.fittedTo(cluster);
    if (goal == Planner.Goal.PRESENT) {
      fitted.checkBrokers();
      fitted.keyIdIn(state).ifPresent(new ClusterLookups(place())::requireKeyIsKept);
    }
    if (cluster == null) {
      return fitted.stack();
    }
    var stack = place().adopted() ? keepingLayoutOfProperties(fitted) : fitted.stack();
    int declared = wanted.spec().storageGiB();
    int actual =
        cluster.at("/brokerNodeGroupInfo/storageInfo/ebsStorageInfo/volumeSize").asInt(declared);
    if (goal == Planner.Goal.PRESENT && declared > actual && declared < actual + LEAST_GROWTH) {
      throw Failure.invalid(
          "spec.storageGiB",
          "the brokers have "
              + actual
              + " GiB, and MSK grows them by "
              + LEAST_GROWTH
              + " GiB or more",
          "Ask for at least " + (actual + LEAST_GROWTH) + ".");
    }
    return stack.withMain(
        stack
            .main()
            .ignoring(actual > declared ? List.of(ClusterStack.VOLUME_SIZE) : List.of())
            .ignoring(keepsLogins(cluster) ? List.of("client_authentication") : List.of())
            .ignoring(
                raisedVersion(cluster, fitted).isPresent() ? List.of("kafka_version") : List.of()));
  }

  /**
   * MSK shows only the ways to log in that a cluster was given. The provider would turn each of the
   * others off, which restarts the brokers.
   */
  private boolean keepsLogins(JsonNode cluster) {
    return place().adopted()
        && ClusterLookups.authentication(cluster)
            .equals(wanted.spec().authentication().stream().map(Enum::name).collect(toSet()));
  }

  private Stack keepingLayoutOfProperties(ClusterStack fitted) {
    var msk = place().aws().msk(place().connection());
    var name = fitted.configurationName();
    return AwsErrors.unlessAbsent(
            "reading configuration " + name,
            () -> msk.configuration(name).map(msk::serverProperties))
        .map(fitted::stackKeeping)
        .orElseGet(fitted::stack);
  }

  /**
   * The cluster's version, if it was raised outside Chandler. The cluster then still has the
   * configuration of the spec's version, which it would not if the spec had been lowered.
   */
  private Optional<String> raisedVersion(JsonNode cluster, ClusterStack fitted) {
    var software = cluster.path("currentBrokerSoftwareInfo");
    var running = software.path("kafkaVersion").asText();
    int order = ServerStep.compareVersions(running, fitted.version());
    var isLater =
        order > 0 || (order == 0 && running.equals(fitted.version() + ClusterChoices.KRAFT));
    return Optional.of(running)
        .filter(
            _ ->
                isLater
                    && (place().keeps("serverProperties")
                        || software
                            .path("configurationArn")
                            .asText()
                            .contains("/" + fitted.configurationName() + "/")));
  }

  /**
   * Refuses to delete a cluster that may hold records, since MSK takes no snapshot. A cluster whose
   * addresses were never published counts as empty.
   */
  @Override
  public void checkRemovable(StepContext context) {
    var cluster =
        Optional.of(new ClusterLookups(place()))
            .filter(_ -> !Boolean.TRUE.equals(wanted.spec().forceDestroy()))
            .flatMap(ClusterLookups::own)
            .orElse(null);
    var name = "Cluster " + place().name();
    if (cluster != null
        && ClusterLookups.hasFailed(cluster)
        && !ServerStep.hasNeverWorked(context)) {
      throw NotEmpty.of(name + " may hold records, and Chandler cannot look because it has failed");
    }
    if (cluster == null || !published.exists()) {
      return;
    }
    if (published.address(ClusterOutputs.SCRAM).isEmpty()) {
      throw NotEmpty.of(
          name + " may hold records, and without SCRAM Chandler has no login to look");
    }
    if (wanted.admin() == null) {
      throw NotEmpty.of(name + " may hold records, and Chandler has no user there to look");
    }
    Optional<String> topic;
    try {
      topic = KafkaAdmin.asAdmin(published, place()).topicWithRecords();
    } catch (Failure noRoute) {
      throw NotEmpty.of(
          name + " may hold records, and Chandler could not look: " + noRoute.message());
    }
    if (topic.isPresent()) {
      throw NotEmpty.of(name + " has records, as in topic " + topic.get());
    }
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var cluster =
        new ClusterLookups(place())
            .settled()
            .orElseThrow(
                () -> Failure.notYetVisible("MSK does not show " + place().name() + " yet"));
    if (ClusterLookups.hasFailed(cluster)) {
      throw Failure.permanent(
          Reason.CloudRefused,
          new ClusterLookups(place()).failure(cluster),
          "Fix it in AWS, and run chandler reconcile.");
    }
    var arn = cluster.path("clusterArn").asText();
    var addresses = new TreeMap<String, String>();
    addresses.put("zookeeper_connect_string", sorted(cluster.path("zookeeperConnectString")));
    addresses.put(
        "zookeeper_connect_string_tls", sorted(cluster.path("zookeeperConnectStringTls")));
    try {
      var msk = place().aws().msk(place().connection());
      var offered = msk.bootstrapBrokers(arn);
      var hosts = msk.brokerHosts(arn);
      BROKERS.forEach(
          (key, field) ->
              addresses.put(
                  key, steady(published.address(key), sorted(offered.path(field)), hosts)));
    } catch (SdkException e) {
      throw AwsErrors.triage("reading the brokers of " + place().name(), e);
    }
    var fitted = wanted.fittedTo(cluster);
    return new Progress.Done(
        new Outputs(Map.of("arn", arn, "addresses", addresses))
            .plus(Outputs.of(fitted.choices()))
            .plus(ClusterSizing.outputsOf(cluster))
            .plus(
                raisedVersion(cluster, fitted).map(ServerStep::laterVersion).orElse(Outputs.NONE)));
  }

  /**
   * Keeps the brokers that pods were last given, as long as they all exist. MSK returns different
   * brokers on each call, and a change would roll the pods.
   */
  private static String steady(String last, String offered, Set<String> hosts) {
    var stillThere =
        Splitter.on(',')
            .splitToStream(last)
            .allMatch(it -> hosts.contains(it.replaceAll(":\\d+$", "")));
    return stillThere && !offered.isEmpty() ? last : offered;
  }

  private static String sorted(JsonNode list) {
    return Splitter.on(',').splitToStream(list.asText("")).sorted().collect(joining(","));
  }
}
