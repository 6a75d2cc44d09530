package dev.chandler.aws.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.api.Api;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.CaCertificates;
import dev.chandler.aws.Placement;
import dev.chandler.core.Address;
import dev.chandler.core.Binding;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.manifests.secret.Template;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of a Database's Secrets. The URLs in the Secret of files require TLS, and work
 * anywhere. The URLs that wired pods get as variables also verify the certificate, against a file
 * that only those pods mount.
 */
record DatabaseBinding(
    DatabaseSpec spec,
    Placement place,
    Address address,
    DatabaseStep.Served served,
    String password) {
  static final List<String> URLS = List.of("uri", "jdbc-url", "r2dbc-url");

  /** The PKCS12 trust store, for MySQL's JDBC driver, which cannot read a PEM file. */
  private static final String TRUST_STORE = "ca.p12";

  /** The query of each URL. */
  private record Queries(String uri, String jdbc, @Nullable String r2dbc) {}

  Binding binding() {
    var anywhere = DatabaseKind.KEYS.bind(spec, files(encrypting()));
    var authority = place.authorities().database();
    if (authority == null || !served.requiresTls()) {
      return anywhere;
    }
    var base64 = Base64.getEncoder();
    var inPods = DatabaseKind.KEYS.bind(spec, files(verifying()));
    return new Binding(
        anywhere.secretType(),
        anywhere.files(),
        inPods.variables(),
        null,
        Map.of(),
        Map.of(
            SecretKeys.AUTHORITY,
            base64.encodeToString(authority.getBytes(UTF_8)),
            TRUST_STORE,
            base64.encodeToString(new CaCertificates(authority).pkcs12())));
  }

  private Queries encrypting() {
    var r2dbc = isPostgres() ? "?sslMode=require" : "?sslMode=required";
    return isPostgres()
        ? new Queries("?sslmode=require", "?sslmode=require", served.requiresTls() ? r2dbc : null)
        : new Queries(
            served.requiresTls() ? "?ssl-mode=REQUIRED" : "",
            "?sslMode=REQUIRED",
            served.requiresTls() ? r2dbc : null);
  }

  private Queries verifying() {
    var folder = Api.certificatesFolder(address.kind(), address.name());
    var pem = folder + "/" + SecretKeys.AUTHORITY;
    if (isPostgres()) {
      var query = "?sslmode=verify-full&sslrootcert=" + pem;
      return new Queries(query, query, "?sslMode=verify-full&sslRootCert=" + pem);
    }
    return new Queries(
        "?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + pem,
        "?sslMode=VERIFY_IDENTITY&trustCertificateKeyStoreType=PKCS12&trustCertificateKeyStoreUrl=file:"
            + folder
            + "/"
            + TRUST_STORE,
        "?sslMode=verify_identity&sslCa=" + pem);
  }

  private Map<String, @Nullable String> files(Queries queries) {
    var type = isPostgres() ? "postgresql" : "mysql";
    var port = Integer.toString(served.port());
    var location = served.host() + ":" + port + "/" + served.database();
    var files =
        new LinkedHashMap<String, @Nullable String>(
            Map.of(
                "db.host",
                served.host(),
                "db.port",
                port,
                "db.name",
                served.database(),
                "db.user",
                served.username(),
                "db.password",
                password));
    files.putAll(
        Map.of(
            "type",
            type,
            "provider",
            "aws",
            "host",
            served.host(),
            "port",
            port,
            "database",
            served.database(),
            "username",
            served.username(),
            "password",
            password));
    files.put(
        "uri",
        type
            + "://"
            + Template.urlEncode(served.username())
            + ":"
            + Template.urlEncode(password)
            + "@"
            + location
            + queries.uri());
    files.put("jdbc-url", "jdbc:" + type + "://" + location + queries.jdbc());
    files.put(
        "r2dbc-url",
        queries.r2dbc() == null ? null : "r2dbc:" + type + "://" + location + queries.r2dbc());
    files.put("db.ca_cert", place.authorities().database());
    files.put(SecretKeys.AUTHORITY, place.authorities().database());
    return files;
  }

  private boolean isPostgres() {
    return served.engine().equals("postgres");
  }

  @Override
  public String toString() {
    return "DatabaseBinding of " + place.name();
  }
}
