package dev.chandler.sandbox.elasticache;

import dev.chandler.sandbox.server.Command;
import dev.chandler.sandbox.server.Program;
import dev.chandler.sandbox.server.ServerLocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one Valkey server for a whole group. In cluster mode, that server owns every slot. */
record Valkey(
    Path executable,
    Group.Fixed group,
    Tokens tokens,
    Map<String, String> parameters,
    String adminPassword)
    implements Program {
  static final String CLIENTS = "clients";

  private static final Logger LOG = LoggerFactory.getLogger(Valkey.class);
  private static final String ADMIN = "sandbox";

  /** The clients' ACL: all commands but those that ElastiCache restricts. CONFIG GET is allowed. */
  private static final String RIGHTS =
      "~* &* +@all -config +config|get -acl +acl|whoami -bgrewriteaof -bgsave -save -debug -migrate"
          + " -module -replicaof -slaveof -failover -shutdown -sync -psync";

  /**
   * The parameters that are never set on a running server. They are read only at start-up, or would
   * make writes wait for replicas that do not exist.
   */
  private static final Set<String> NEVER_SET =
      Set.of("cluster-enabled", "databases", "min-replicas-to-write");

  List<String> hosts() {
    return group.clusterMode() ? List.of(group.host()) : List.of(group.host(), group.readerHost());
  }

  @Override
  public Command prepare(ServerLocation site) throws IOException {
    var lines = new ArrayList<String>();
    lines.add("bind " + site.host());
    lines.add("port " + plainPort(site));
    lines.add("protected-mode no");
    lines.add("databases " + (group.clusterMode() ? "1" : parameters.get("databases")));
    lines.add("user " + ADMIN + " on >" + adminPassword + " ~* &* +@all");
    lines.add("user default on " + String.join(" ", passwordRules()) + " " + RIGHTS);
    if (group.tls()) {
      var tls = site.certify(hosts());
      lines.add("tls-port " + site.port(CLIENTS));
      lines.add("tls-cert-file " + tls.certificate().getFileName());
      lines.add("tls-key-file " + tls.key().getFileName());
      lines.add("tls-auth-clients no");
    }
    if (group.clusterMode()) {
      lines.add("cluster-enabled yes");
      lines.add("cluster-port " + site.port("bus"));
      lines.add("cluster-announce-ip " + group.host());
      lines.add("cluster-announce-port " + group.port());
      lines.add("cluster-announce-tls-port " + group.port());
    }
    var file = site.write("valkey.conf", String.join("\n", lines));
    return new Command(List.of(executable.toString(), file.toString()));
  }

  @Override
  public boolean isReady(ServerLocation site) throws IOException {
    try (var admin = connect(site)) {
      if (!group.clusterMode()) {
        return admin.call(List.of("PING")).equals("PONG");
      }
      var info = admin.call(List.of("CLUSTER", "INFO"));
      if (info.contains("cluster_slots_assigned:0")) {
        admin.call(List.of("CLUSTER", "ADDSLOTSRANGE", "0", "16383"));
      }
      return info.contains("cluster_state:ok") && admin.call(List.of("PING")).equals("PONG");
    }
  }

  @Override
  public void started(ServerLocation site) throws IOException {
    configure(site);
  }

  /** Applies the tokens and parameters to a running server, without disconnecting its clients. */
  void configure(ServerLocation site) throws IOException {
    try (var admin = connect(site)) {
      var command = new ArrayList<>(List.of("ACL", "SETUSER", "default", "resetpass"));
      command.addAll(passwordRules());
      admin.call(command);
      for (var parameter : parameters.entrySet()) {
        if (!NEVER_SET.contains(parameter.getKey())) {
          set(admin, parameter.getKey(), parameter.getValue());
        }
      }
    }
  }

  private void set(ValkeyConnection admin, String name, String value) throws IOException {
    try {
      admin.call(List.of("CONFIG", "SET", name, value));
    } catch (ValkeyConnection.Rejected e) {
      // An unknown option is expected, because some parameters exist only in ElastiCache.
      if (!String.valueOf(e.getMessage()).contains("Unknown option")) {
        LOG.warn("The server of {} did not take {}: {}", group.name(), name, e.getMessage());
      }
    }
  }

  private List<String> passwordRules() {
    return tokens.isRequired()
        ? tokens.digests().stream().map(digest -> "#" + digest).toList()
        : List.of("nopass");
  }

  private int plainPort(ServerLocation site) {
    return site.port(group.tls() ? "admin" : CLIENTS);
  }

  private ValkeyConnection connect(ServerLocation site) throws IOException {
    return ValkeyConnection.open(site.host(), plainPort(site), ADMIN, adminPassword);
  }
}
