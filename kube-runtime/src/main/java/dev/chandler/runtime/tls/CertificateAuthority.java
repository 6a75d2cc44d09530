package dev.chandler.runtime.tls;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * A private certificate authority. The certificates that it issues expire when it does, and have
 * the same type of key.
 */
public record CertificateAuthority(KeyAndCertificate root) {
  private static final Duration CLOCK_SKEW = Duration.ofHours(1);
  private static final String RSA = "RSA";
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Creates a CA with RSA keys, which every client and server can read. */
  public static CertificateAuthority create(String name, Instant now, Duration lifetime) {
    return create(name, now, lifetime, RSA);
  }

  /**
   * Creates a CA with P-256 keys. Generating an RSA key can take seconds in a pod with little CPU.
   */
  static CertificateAuthority createElliptic(String name, Instant now, Duration lifetime) {
    return create(name, now, lifetime, "EC");
  }

  private static CertificateAuthority create(
      String name, Instant now, Duration lifetime, String algorithm) {
    try {
      var keys = newKeys(algorithm);
      var subject = new X500Name("CN=" + name);
      var certificate =
          new JcaX509v3CertificateBuilder(
                  subject,
                  serial(),
                  Date.from(now.minus(CLOCK_SKEW)),
                  Date.from(now.plus(lifetime)),
                  subject,
                  keys.getPublic())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      return new CertificateAuthority(sign(certificate, keys.getPrivate(), keys));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A server's certificate, for a DNS name or an IP address. */
  public KeyAndCertificate issueServer(String host) {
    var name =
        new GeneralName(
            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
    return issue("CN=server", KeyPurposeId.id_kp_serverAuth, name);
  }

  /** A client's certificate, for a subject such as {@code CN=admin,O=system:masters}. */
  public KeyAndCertificate issueClient(String subject) {
    return issue(subject, KeyPurposeId.id_kp_clientAuth, null);
  }

  private KeyAndCertificate issue(
      String subject, KeyPurposeId purpose, @Nullable GeneralName name) {
    try {
      var signer = root.privateKey();
      var keys = newKeys(signer.getAlgorithm());
      var issuer = new JcaX509CertificateHolder(root.x509());
      var certificate =
          new JcaX509v3CertificateBuilder(
                  issuer.getSubject(),
                  serial(),
                  issuer.getNotBefore(),
                  issuer.getNotAfter(),
                  new X500Name(subject),
                  keys.getPublic())
              .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
      if (name != null) {
        certificate.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(name));
      }
      return sign(certificate, signer, keys);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static KeyAndCertificate sign(
      X509v3CertificateBuilder certificate, PrivateKey signer, KeyPair keys) throws IOException {
    var rsa = signer.getAlgorithm().equals(RSA);
    try {
      var signature = new JcaContentSignerBuilder(rsa ? "SHA256withRSA" : "SHA256withECDSA");
      // An EC key is written as PKCS#8, because the traditional PEM form of the JDK's key would not
      // name its curve.
      return new KeyAndCertificate(
          pem(certificate.build(signature.build(signer))),
          pem(rsa ? keys.getPrivate() : new JcaPKCS8Generator(keys.getPrivate(), null)));
    } catch (OperatorCreationException e) {
      throw new IOException(e);
    }
  }

  private static KeyPair newKeys(String algorithm) throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals(RSA) ? 2048 : 256);
    return generator.generateKeyPair();
  }

  private static BigInteger serial() {
    return new BigInteger(127, RANDOM);
  }

  private static String pem(Object object) throws IOException {
    var text = new StringWriter();
    try (var writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }
}
