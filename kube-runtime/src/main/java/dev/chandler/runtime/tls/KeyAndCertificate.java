package dev.chandler.runtime.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** A certificate and its private key, both as PEM. */
public record KeyAndCertificate(String certificate, String key) {
  /** A context that presents this certificate. */
  public SSLContext sslContext() {
    try {
      var noPassword = new char[0];
      var store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("key", privateKey(), noPassword, new Certificate[] {x509()});
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, noPassword);
      var context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("The certificate or its key is not valid", e);
    }
  }

  /** When the certificate stops being valid. */
  public Instant expiry() {
    try {
      return x509().getNotAfter().toInstant();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The certificate is not valid", e);
    }
  }

  X509Certificate x509() throws GeneralSecurityException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate.getBytes(UTF_8)));
  }

  PrivateKey privateKey() throws IOException {
    try (var parser = new PEMParser(new StringReader(key))) {
      return new JcaPEMKeyConverter()
          .getPrivateKey(
              switch (parser.readObject()) {
                case PEMKeyPair pair -> pair.getPrivateKeyInfo();
                case PrivateKeyInfo info -> info;
                case null, default -> throw new IOException("Not a PEM private key");
              });
    }
  }

  @Override
  public String toString() {
    return certificate;
  }
}
