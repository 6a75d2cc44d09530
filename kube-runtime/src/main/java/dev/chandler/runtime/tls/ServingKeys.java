package dev.chandler.runtime.tls;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A server's certificate, which can be replaced while the server runs. */
final class ServingKeys extends X509ExtendedKeyManager {
  private record Entry(String alias, X509Certificate certificate, PrivateKey key) {}

  /**
   * The current and the previous certificate, newest first. A handshake that has already chosen the
   * previous certificate must still find its key.
   */
  private volatile List<Entry> entries = List.of();

  synchronized void replace(KeyAndCertificate identity) {
    try {
      var certificate = identity.x509();
      var entry =
          new Entry(certificate.getSerialNumber().toString(), certificate, identity.privateKey());
      entries = Stream.concat(Stream.of(entry), entries.stream().limit(1)).toList();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  SSLContext context() {
    try {
      var context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {this}, null, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String type, Principal[] issuers, SSLEngine engine) {
    return alias(type);
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    return alias(type);
  }

  @Override
  public X509Certificate @Nullable [] getCertificateChain(String alias) {
    return entry(alias).map(it -> new X509Certificate[] {it.certificate()}).orElse(null);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    return entry(alias).map(Entry::key).orElse(null);
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return Stream.ofNullable(alias(type)).toArray(String[]::new);
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    return null;
  }

  private @Nullable String alias(String type) {
    return entries.stream()
        .findFirst()
        .filter(it -> it.key().getAlgorithm().equals(type))
        .map(Entry::alias)
        .orElse(null);
  }

  private Optional<Entry> entry(String alias) {
    return entries.stream().filter(it -> it.alias().equals(alias)).findFirst();
  }
}
