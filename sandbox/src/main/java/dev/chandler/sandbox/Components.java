package dev.chandler.sandbox;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.chandler.sandbox.Settings.Port;
import dev.chandler.sandbox.cloud.Gateway;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.sandbox.eks.Cluster;
import dev.chandler.sandbox.node.StandInNode;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Builds the command line of each component. Every component listens on loopback only. */
record Components(Path folder, Path tools, Settings settings) {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** The names of all components, in the order in which they are stopped. */
  static final List<String> NAMES =
      List.of(
          "addon-operator",
          "operator",
          "node",
          "scheduler",
          "controller-manager",
          "gateway",
          "moto",
          "api-server",
          "etcd");

  /**
   * The script that starts moto, with four patches. First, moto ignores the conditions in a
   * bucket's or a key's policy and would deny everyone, so its checks are turned off and the
   * gateway decides. Second, moto would pass a deleted bucket's tags, including the owner tag, on
   * to the next bucket with the same name. Third, it would set Object Lock only on an empty bucket.
   * Fourth, it would fail to delete a key that has a delete marker once versioning is suspended.
   */
  private static final String MOTO =
      """
      import logging, moto.server, moto.kms.responses, moto.s3.models
      from moto.iam.access_control import PermissionResult
      moto.s3.models.FakeBucket.get_permission = lambda *_: PermissionResult.NEUTRAL
      moto.kms.responses.validate_policy = lambda *_: None
      delete = moto.s3.models.S3Backend.delete_bucket
      def delete_with_tags(backend, name):
          bucket = delete(backend, name)
          if bucket:
              backend.tagger.delete_all_tags_for_resource(bucket.arn)
          return bucket
      moto.s3.models.S3Backend.delete_bucket = delete_with_tags
      def lock(backend, name, _enabled, mode, days, years):
          bucket = backend.get_bucket(name)
          bucket.object_lock_enabled = True
          bucket.default_lock_mode = mode
          bucket.default_lock_days = days
          bucket.default_lock_years = years
      moto.s3.models.S3Backend.put_object_lock_configuration = lock
      moto.s3.models.FakeDeleteMarker.dispose = lambda _: None
      logging.getLogger("werkzeug").setLevel(logging.WARNING)
      moto.server.main()
      """;

  Component etcd() {
    var client = settings.http(Port.ETCD);
    var peer = settings.http(Port.ETCD_PEER);
    return new Component(
        "etcd",
        tool("etcd"),
        "--data-dir=" + folder.resolve("etcd"),
        "--listen-client-urls=" + client,
        "--advertise-client-urls=" + client,
        "--listen-peer-urls=" + peer,
        "--initial-advertise-peer-urls=" + peer,
        "--initial-cluster=default=" + peer);
  }

  Component apiServer() {
    var realNode = settings.layout() == SandboxMode.NO_NODE;
    var pki = new Pki(folder);
    var command =
        List.of(
            tool("kube-apiserver"),
            "--etcd-servers=" + settings.http(Port.ETCD),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + settings.port(Port.API_SERVER),
            "--endpoint-reconciler-type=none",
            // The range is on loopback, so that a call to a webhook's Service cannot leave the
            // machine. Real pods expect the API server at the range's first address, so with a real
            // node the range starts at 127.0.0.1.
            "--service-cluster-ip-range=" + (realNode ? "127.0.0.0/16" : "127.96.0.0/16"),
            "--tls-cert-file=" + pki.certificate(Pki.SERVER),
            "--tls-private-key-file=" + pki.key(Pki.SERVER),
            "--client-ca-file=" + pki.certificate(Pki.AUTHORITY),
            "--authorization-mode=RBAC",
            // Allowed as on EKS, so that only an admission policy refuses a privileged pod. The
            // stand-in node never runs one.
            "--allow-privileged=true",
            // New tokens name the first issuer. The second is accepted too, because existing
            // sandboxes hold tokens that name it.
            "--service-account-issuer=" + Cluster.OWN.issuer(),
            "--service-account-issuer=https://kubernetes.default.svc",
            "--api-audiences=https://kubernetes.default.svc",
            "--service-account-key-file=" + pki.key(Pki.TOKENS),
            "--service-account-signing-key-file=" + pki.key(Pki.TOKENS),
            // The stand-in node sends no heartbeats.
            "--disable-admission-plugins=TaintNodesByCondition",
            // OpenShift has this plug-in, which makes changing an object's owner need a permission.
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--shutdown-watch-termination-grace-period=1s",
            // This etcd version cannot report watch progress on demand. The watch cache would need
            // a report every second, which costs a tenth of a core. Without reports, a consistent
            // list of an idle kind would time out.
            "--watch-cache=false",
            "--feature-gates=WatchList=false");
    var forRealNode =
        List.of(
            // Nothing serves cluster IPs, so the API server calls a webhook at its pod's IP.
            "--enable-aggregator-routing=true",
            "--kubelet-client-certificate=" + pki.certificate(Pki.KUBELET_CLIENT),
            "--kubelet-client-key=" + pki.key(Pki.KUBELET_CLIENT));
    return new Component(
        "api-server",
        realNode ? ImmutableList.copyOf(Iterables.concat(command, forRealNode)) : command,
        Map.of());
  }

  Component controllerManager() {
    var pki = new Pki(folder);
    return new Component(
        "controller-manager",
        tool("kube-controller-manager"),
        "--kubeconfig=" + pki.adminConfig(),
        "--secure-port=0",
        "--leader-elect=false",
        "--controllers=*,-node-lifecycle-controller",
        "--root-ca-file=" + pki.certificate(Pki.AUTHORITY),
        "--service-account-private-key-file=" + pki.key(Pki.TOKENS),
        "--flex-volume-plugin-dir=" + folder.resolve("flex"));
  }

  Component scheduler() {
    return new Component(
        "scheduler",
        tool("kube-scheduler"),
        "--kubeconfig=" + new Pki(folder).adminConfig(),
        "--secure-port=0",
        "--leader-elect=false");
  }

  Component moto() {
    return new Component(
        "moto",
        tool("python"),
        "-c",
        MOTO,
        "--host=127.0.0.1",
        "--port=" + settings.port(Port.MOTO));
  }

  Component gateway() {
    var arguments =
        List.of(
            Gateway.class.getName(),
            folder.toString(),
            tools.toString(),
            Integer.toString(settings.port(Port.GATEWAY)),
            settings.http(Port.MOTO));
    return java("gateway", arguments, Map.of(Gateway.SECRET_VARIABLE, settings.secret()));
  }

  Component node() {
    var pki = new Pki(folder);
    return java(
        "node",
        List.of(
            StandInNode.class.getName(),
            folder.resolve("pods").toString(),
            pki.certificate(Pki.SERVER).toString(),
            pki.key(Pki.SERVER).toString()),
        Map.of("KUBECONFIG", pki.adminConfig().toString()));
  }

  Component operator(OperatorLauncher launcher) {
    // The proxy in the environment is for the providers. With this property the JVM ignores it, and
    // so can still fetch a Recipe's module from its repository.
    var command = new ArrayList<>(List.of("-Dhttp.nonProxyHosts=*"));
    command.addAll(
        launcher.command(
            new Pki(folder).operatorConfig(), folder.resolve("work"), settings.port(Port.WEBHOOK)));
    var environment = new HashMap<>(operatorEnvironment());
    environment.putAll(Maps.filterKeys(System.getenv(), "CHANDLER_LOG_LEVEL"::equals));
    // Benchmarks set this property to the jar from the operator's image, so that the operator
    // starts as it would in a pod.
    return java(
        "operator", System.getProperty("chandler.operatorJar", CLASS_PATH), command, environment);
  }

  /**
   * Describes the addon operator. It gets no cloud key. It inherits the user's proxy and
   * certificate settings, so that it can reach the repositories that Addons name.
   */
  Component companion(OperatorLauncher.Companion companion) throws IOException {
    var kubeconfig =
        new Pki(folder).companionConfig(settings.port(Port.API_SERVER), companion.user());
    var environment =
        new HashMap<>(
            Maps.filterKeys(
                System.getenv(), it -> it.matches("(?i)(https?|no)_proxy|SSL_CERT_(FILE|DIR)")));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_ENDPOINT_URL", settings.http(Port.GATEWAY));
    return java(
        "addon-operator",
        companion.command(kubeconfig, folder.resolve("addons"), settings.port(Port.ADDONS)),
        environment);
  }

  Map<String, String> operatorEnvironment() {
    var environment = new HashMap<>(cloudEnvironment(Keys.OPERATOR));
    // With these proxies, the provider's requests to any other host also end at the gateway.
    environment.put("HTTP_PROXY", settings.http(Port.GATEWAY));
    environment.put("HTTPS_PROXY", settings.http(Port.GATEWAY));
    environment.put("NO_PROXY", "127.0.0.1");
    if (!settings.realWaits()) {
      // This is the AWS provider's own test switch, which removes its sleeps. Against real AWS, the
      // provider would then poll in a busy loop.
      environment.put("VCR_MODE", "REPLAY_ONLY");
      environment.put("VCR_PATH", folder.toString());
    }
    return environment;
  }

  /**
   * Returns the variables that make the gateway a shell's proxy for plain HTTP. S3 Control's
   * clients put the account id before the endpoint's host, which gives a name that does not
   * resolve, so only a proxy can receive their calls.
   */
  Map<String, String> shellProxy() {
    var exempt =
        Stream.of(System.getenv("NO_PROXY"), System.getenv("no_proxy"), "127.0.0.1,localhost")
            .filter(Objects::nonNull)
            .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
            .distinct()
            .toList();
    return ImmutableMap.of(
        "HTTP_PROXY", settings.http(Port.GATEWAY), "NO_PROXY", String.join(",", exempt));
  }

  Map<String, String> cloudEnvironment(String user) {
    var key = new Keys(settings.secret()).ofUser(Keys.DEFAULT_ACCOUNT, user);
    return ImmutableMap.of(
        "AWS_ENDPOINT_URL",
        settings.http(Port.GATEWAY),
        "AWS_REGION",
        Sandbox.REGION,
        "AWS_DEFAULT_REGION",
        Sandbox.REGION,
        "AWS_ACCESS_KEY_ID",
        key.id(),
        "AWS_SECRET_ACCESS_KEY",
        key.secret(),
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /**
   * Describes a Java component that uses this JVM's class path and options. The command includes
   * the build time, so that a new build restarts the component.
   */
  private static Component java(
      String name, List<String> arguments, Map<String, String> environment) {
    return java(name, CLASS_PATH, arguments, environment);
  }

  private static Component java(
      String name, String classPath, List<String> arguments, Map<String, String> environment) {
    var command =
        ImmutableList.<String>builder()
            .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .addAll(ManagementFactory.getRuntimeMXBean().getInputArguments())
            .add(
                "-Xmx1g",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow")
            .add("-Dchandler.built=" + new File(classPath).lastModified(), "-cp", classPath)
            .addAll(arguments);
    return new Component(name, command.build(), environment);
  }

  private String tool(String name) {
    return tools.resolve("bin").resolve(name).toString();
  }
}
