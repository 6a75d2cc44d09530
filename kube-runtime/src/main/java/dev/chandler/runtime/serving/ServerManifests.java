package dev.chandler.runtime.serving;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRuleBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClassBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Builds the Kubernetes objects that run a server. Its pods meet the {@code restricted} Pod
 * Security Standard, and are replaced without downtime. Policy modules and Chandler's own operators
 * are all deployed with these objects.
 *
 * @param metadata the metadata of each object
 * @param admits whether the server has an admission webhook as well as health endpoints
 */
public record ServerManifests(ObjectMeta metadata, Map<String, String> selector, boolean admits) {
  /**
   * The webhook's port on both the pod and the Service. A NetworkPolicy applies to the pod's port,
   * so with one number for both a policy cannot name the wrong port.
   */
  public static final int WEBHOOK_PORT = 9443;

  public static final int HEALTH_PORT = 9440;

  /** The variable that holds the address to listen on. */
  public static final String POD_IP = "POD_IP";

  /** The variable that holds the replica's name in the Lease. */
  public static final String POD_NAME = "POD_NAME";

  /**
   * The variable that holds {@code trace}, {@code debug}, {@code info}, {@code warn} or {@code
   * error}.
   */
  public static final String LOG_LEVEL = "CHANDLER_LOG_LEVEL";

  /** The user id of the server's process. It is not root, and not any user of a node. */
  public static final long USER = 65_532;

  /** The highest priority that Kubernetes does not reserve for system pods. */
  private static final int PRIORITY = 1_000_000_000;

  private static final Map.Entry<String, Integer> WEBHOOK = Map.entry("webhook", WEBHOOK_PORT);
  private static final Map.Entry<String, Integer> HEALTH = Map.entry("health", HEALTH_PORT);

  public static HasMetadata priorityClass(ObjectMeta metadata) {
    return new PriorityClassBuilder()
        .withMetadata(metadata)
        .withValue(PRIORITY)
        .withDescription("Other pods may not be admitted while these are not running.")
        .build();
  }

  /** Returns a Deployment of two replicas. The labels go on both the Deployment and its pods. */
  public Deployment deployment(
      Map<String, String> labels, Map<String, String> podAnnotations, PodSpec pod) {
    var all = new TreeMap<>(labels);
    all.putAll(selector);
    return new DeploymentBuilder()
        .withMetadata(metadata.edit().addToLabels(all).build())
        .withNewSpec()
        .withReplicas(2)
        .withRevisionHistoryLimit(1)
        .withSelector(pods())
        .withNewStrategy()
        .withType("RollingUpdate")
        .withNewRollingUpdate()
        .withMaxSurge(new IntOrString(1))
        .withMaxUnavailable(new IntOrString(0))
        .endRollingUpdate()
        .endStrategy()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(all)
        .withAnnotations(podAnnotations)
        .endMetadata()
        .withSpec(pod)
        .endTemplate()
        .endSpec()
        .build();
  }

  /** A pod with no container yet. */
  public PodSpecBuilder pod(String serviceAccount, String priorityClass) {
    return new PodSpecBuilder()
        .withServiceAccountName(serviceAccount)
        .withPriorityClassName(priorityClass)
        .withEnableServiceLinks(false)
        .withNodeSelector(Map.of("kubernetes.io/os", "linux"))
        .withTopologySpreadConstraints(
            spread("kubernetes.io/hostname"), spread("topology.kubernetes.io/zone"))
        .withNewSecurityContext()
        .withRunAsNonRoot()
        .withRunAsUser(USER)
        .withRunAsGroup(USER)
        .withNewSeccompProfile(null, "RuntimeDefault")
        .endSecurityContext()
        .addToVolumes(new VolumeBuilder().withName("tmp").withNewEmptyDir().endEmptyDir().build());
  }

  /**
   * Returns a container that is told its pod's name and IP address, and may write only in {@code
   * /tmp}.
   */
  public ContainerBuilder container(String name, String image) {
    return new ContainerBuilder()
        .withName(name)
        .withImage(image)
        .withEnv(fromField(POD_IP, "status.podIP"), fromField(POD_NAME, "metadata.name"))
        .withPorts(
            ports()
                .map(
                    it ->
                        new ContainerPortBuilder()
                            .withName(it.getKey())
                            .withContainerPort(it.getValue())
                            .build())
                .toList())
        .withStartupProbe(probe("/livez").withPeriodSeconds(2).withFailureThreshold(90).build())
        .withLivenessProbe(probe("/livez").withPeriodSeconds(10).build())
        .withReadinessProbe(probe("/readyz").withPeriodSeconds(2).build())
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem()
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext()
        .addNewVolumeMount()
        .withName("tmp")
        .withMountPath("/tmp")
        .endVolumeMount();
  }

  public HasMetadata service() {
    return new ServiceBuilder()
        .withMetadata(metadata)
        .withNewSpec()
        .withSelector(selector)
        .withPorts(
            ports()
                .map(
                    it ->
                        new ServicePortBuilder()
                            .withName(it.getKey())
                            .withPort(it.getValue())
                            .build())
                .toList())
        .endSpec()
        .build();
  }

  /**
   * Returns the server's NetworkPolicy. The API server is not a pod, so the policy can allow it
   * only by IP range, or by allowing every source.
   */
  public HasMetadata networkPolicy(List<String> apiServerRanges) {
    var sources =
        apiServerRanges.stream()
            .map(range -> new NetworkPolicyPeer(new IPBlock(range, List.of()), null, null))
            .toList();
    return new NetworkPolicyBuilder()
        .withMetadata(metadata)
        .withNewSpec()
        .withPodSelector(pods())
        .withPolicyTypes("Ingress")
        .withIngress(
            ports()
                .map(
                    it ->
                        new NetworkPolicyIngressRuleBuilder()
                            .withPorts(
                                new NetworkPolicyPort(null, new IntOrString(it.getValue()), "TCP"))
                            .withFrom(it.equals(WEBHOOK) ? sources : List.of())
                            .build())
                .toList())
        .endSpec()
        .build();
  }

  public HasMetadata budget() {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(metadata)
        .withNewSpec()
        .withSelector(pods())
        .withMaxUnavailable(new IntOrString(1))
        // A replica that cannot start must not hold up the draining of a node.
        .withUnhealthyPodEvictionPolicy("AlwaysAllow")
        .endSpec()
        .build();
  }

  private Stream<Map.Entry<String, Integer>> ports() {
    return admits ? Stream.of(WEBHOOK, HEALTH) : Stream.of(HEALTH);
  }

  private LabelSelector pods() {
    return new LabelSelectorBuilder().withMatchLabels(new TreeMap<>(selector)).build();
  }

  private static EnvVar fromField(String name, String path) {
    return new EnvVarBuilder()
        .withName(name)
        .withNewValueFrom()
        .withNewFieldRef("v1", path)
        .endValueFrom()
        .build();
  }

  private static ProbeBuilder probe(String path) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath(path)
        .withPort(new IntOrString(HEALTH_PORT))
        .endHttpGet()
        .withTimeoutSeconds(5);
  }

  private TopologySpreadConstraint spread(String over) {
    return new TopologySpreadConstraintBuilder()
        .withTopologyKey(over)
        .withMaxSkew(1)
        .withWhenUnsatisfiable("ScheduleAnyway")
        .withLabelSelector(pods())
        .withMatchLabelKeys("pod-template-hash")
        .build();
  }
}
