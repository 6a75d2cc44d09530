package dev.chandler.sandbox.server;

import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.runtime.tls.KeyAndCertificate;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * Stands in for Amazon's certificate authorities. This class issues certificates itself, because a
 * server here may have several addresses and {@link CertificateAuthority} certifies only one.
 *
 * @param folder the sandbox's folder
 */
public record CloudAuthority(Path folder) {
  private static final Duration LIFETIME = Duration.ofDays(3650);
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String KEY = "cloud-ca.key";

  /** Returns the CA certificate that clients must trust. It exists once the gateway listens. */
  public static Path certificateIn(Path folder) {
    return folder.resolve("cloud-ca.crt");
  }

  static synchronized CloudAuthority createIfAbsent(Path folder, InstantSource clock)
      throws IOException {
    if (!Files.exists(certificateIn(folder))) {
      var root =
          CertificateAuthority.create("chandler-sandbox-cloud", clock.instant(), LIFETIME).root();
      Files.writeString(folder.resolve(KEY), root.key());
      var draft = Files.writeString(folder.resolve("cloud-ca.new"), root.certificate());
      Files.move(draft, certificateIn(folder), StandardCopyOption.ATOMIC_MOVE);
    }
    return new CloudAuthority(folder);
  }

  KeyAndCertificate issue(Collection<String> hosts) throws IOException {
    var root = (X509CertificateHolder) read(certificateIn(folder));
    var rootKeys = new JcaPEMKeyConverter().getKeyPair((PEMKeyPair) read(folder.resolve(KEY)));
    var names = hosts.stream().map(host -> new GeneralName(GeneralName.iPAddress, host));
    try {
      var generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      var keys = generator.generateKeyPair();
      var certificate =
          new JcaX509v3CertificateBuilder(
                  root.getSubject(),
                  new BigInteger(127, RANDOM),
                  root.getNotBefore(),
                  root.getNotAfter(),
                  new X500Name("CN=" + hosts.iterator().next()),
                  keys.getPublic())
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(names.toArray(GeneralName[]::new)))
              .build(new JcaContentSignerBuilder("SHA256withRSA").build(rootKeys.getPrivate()));
      return new KeyAndCertificate(
          pem(certificate), pem(new JcaPKCS8Generator(keys.getPrivate(), null)));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException(e);
    }
  }

  private static Object read(Path file) throws IOException {
    try (var parser = new PEMParser(Files.newBufferedReader(file))) {
      return parser.readObject();
    }
  }

  private static String pem(Object object) throws IOException {
    var text = new StringWriter();
    try (var writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }
}
