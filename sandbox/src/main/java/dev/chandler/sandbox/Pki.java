package dev.chandler.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.runtime.tls.KeyAndCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;

/** The cluster's certificates, and a kubeconfig each for its admin and for the operator. */
record Pki(Path folder) {
  static final String AUTHORITY = "ca";
  static final String SERVER = "server";

  /** The gateway reads this certificate, to verify tokens. */
  static final String TOKENS = "tokens";

  /** The client certificate that the API server presents to a real kubelet. */
  static final String KUBELET_CLIENT = "kubelet-client";

  private static final Duration LIFETIME = Duration.ofDays(3650);

  Path certificate(String name) {
    return folder.resolve("pki").resolve(name + ".crt");
  }

  Path key(String name) {
    return folder.resolve("pki").resolve(name + ".key");
  }

  Path adminConfig() {
    return folder.resolve("kubeconfig");
  }

  Path operatorConfig() {
    return folder.resolve("operator.kubeconfig");
  }

  /** Returns the addon operator's kubeconfig file, and creates the file on first use. */
  Path companionConfig(int apiServerPort, String user) throws IOException {
    var file = folder.resolve("addon-operator.kubeconfig");
    if (!Files.exists(file)) {
      var authority =
          new CertificateAuthority(
              new KeyAndCertificate(
                  Files.readString(certificate(AUTHORITY)), Files.readString(key(AUTHORITY))));
      Files.writeString(file, kubeconfig(apiServerPort, authority, "CN=" + user));
    }
    return file;
  }

  void createIfAbsent(int apiServerPort, String operatorUser, InstantSource clock)
      throws IOException {
    if (Files.exists(adminConfig())) {
      return;
    }
    Files.createDirectories(folder.resolve("pki"));
    var authority = CertificateAuthority.create("chandler-sandbox", clock.instant(), LIFETIME);
    save(AUTHORITY, authority.root());
    save(SERVER, authority.issueServer("127.0.0.1"));
    save(TOKENS, authority.issueClient("CN=tokens"));
    save(KUBELET_CLIENT, authority.issueClient("CN=api-server,O=system:masters"));
    Files.writeString(operatorConfig(), kubeconfig(apiServerPort, authority, "CN=" + operatorUser));
    Files.writeString(
        adminConfig(), kubeconfig(apiServerPort, authority, "CN=admin,O=system:masters"));
  }

  private void save(String name, KeyAndCertificate pair) throws IOException {
    Files.writeString(certificate(name), pair.certificate());
    Files.writeString(key(name), pair.key());
  }

  private static String kubeconfig(int port, CertificateAuthority authority, String subject) {
    var client = authority.issueClient(subject);
    return """
        apiVersion: v1
        kind: Config
        current-context: sandbox
        contexts:
          - name: sandbox
            context: {cluster: sandbox, user: sandbox}
        clusters:
          - name: sandbox
            cluster:
              server: https://127.0.0.1:%d
              certificate-authority-data: %s
        users:
          - name: sandbox
            user:
              client-certificate-data: %s
              client-key-data: %s
        """
        .formatted(
            port,
            base64(authority.root().certificate()),
            base64(client.certificate()),
            base64(client.key()));
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }
}
