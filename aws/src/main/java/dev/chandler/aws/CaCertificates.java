package dev.chandler.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.core.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The certificates in a Secret's {@code ca.crt}, in the forms that Java's clients take. */
public record CaCertificates(String pem) {
  public SSLContext sslContext() {
    try {
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store());
      var context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw unreadable();
    }
  }

  /**
   * The certificates as a PKCS12 store. It has no password, so its bytes are the same each time.
   */
  public byte[] pkcs12() {
    try {
      var bytes = new ByteArrayOutputStream();
      store().store(bytes, null);
      return bytes.toByteArray();
    } catch (GeneralSecurityException | IOException e) {
      throw unreadable();
    }
  }

  private KeyStore store() throws GeneralSecurityException, IOException {
    var store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (var each :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
      store.setCertificateEntry("ca-" + store.size(), each);
    }
    return store;
  }

  private static Failure unreadable() {
    return Failure.invalid(
        "spec.account",
        "that Account's network.authorities holds text that is not a PEM certificate",
        "Fix the Account.");
  }
}
