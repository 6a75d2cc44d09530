package dev.chandler.sandbox.cloud;

import com.google.common.base.Suppliers;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.chandler.sandbox.eks.Cluster;
import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.interfaces.RSAPublicKey;
import java.text.ParseException;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * Checks the tokens of the cluster's service accounts. AWS would fetch the issuer's keys; here they
 * are read from the sandbox's folder, so the issuer is never contacted.
 */
final class ClusterTokens {
  private final Supplier<JWSVerifier> verifier;
  private final InstantSource clock;

  ClusterTokens(Path folder, InstantSource clock) {
    // The key is read lazily, because a new sandbox creates it after starting the gateway.
    this.verifier = Suppliers.memoize(() -> verifierOf(folder.resolve("pki/tokens.crt")));
    this.clock = clock;
  }

  /** Returns a token's claims without verifying them. The set is empty if the token is no JWT. */
  static JWTClaimsSet peek(String token) {
    try {
      return SignedJWT.parse(token.strip()).getJWTClaimsSet();
    } catch (ParseException e) {
      return new JWTClaimsSet.Builder().build();
    }
  }

  /**
   * Returns a token's claims, after checking that the API server signed the token and that it is
   * currently valid.
   *
   * @param invalid the service's error code for an invalid token
   */
  JWTClaimsSet verify(String token, String invalid) {
    var claims = peek(token);
    var expires = claims.getExpirationTime();
    if (expires == null || claims.getSubject() == null) {
      throw new Refused(400, invalid, "The token is not a JWT with a subject and an expiry");
    }
    if (!Cluster.OWN.issuer().equals(claims.getIssuer()) || !isSigned(token)) {
      throw new Refused(400, invalid, "No key of the token's issuer verifies its signature");
    }
    var now = clock.instant();
    if (!now.isBefore(expires.toInstant())) {
      throw new Refused(
          400, "ExpiredTokenException", "Token expired: it was good until " + expires.toInstant());
    }
    var starts = claims.getNotBeforeTime();
    if (starts != null && now.isBefore(starts.toInstant())) {
      throw new Refused(400, invalid, "The token is not valid yet");
    }
    return claims;
  }

  private boolean isSigned(String token) {
    try {
      return SignedJWT.parse(token.strip()).verify(verifier.get());
    } catch (ParseException | JOSEException e) {
      return false;
    }
  }

  private static JWSVerifier verifierOf(Path certificate) {
    try (var in = Files.newInputStream(certificate)) {
      var key = CertificateFactory.getInstance("X.509").generateCertificate(in).getPublicKey();
      return new RSASSAVerifier((RSAPublicKey) key);
    } catch (IOException | CertificateException e) {
      throw new IllegalStateException("Could not read " + certificate, e);
    }
  }
}
