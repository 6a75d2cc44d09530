package dev.chandler.kinds.bucket;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.BucketSpec;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Kind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.Overrides;
import dev.chandler.kinds.aws.Placement;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An S3 bucket that is private, encrypted, versioned and TLS-only unless its spec says more. */
public final class BucketKind implements Kind<BucketSpec> {
  public static final Overrides OVERRIDES =
      new Overrides(
          "aws_s3_bucket",
          """
          {"type": "object", "properties": {
            "force_destroy": {"type": "boolean"},
            "object_lock_enabled": {"type": "boolean"},
            "acceleration_status": {"type": "string", "enum": ["Enabled", "Suspended"]},
            "request_payer": {"type": "string", "enum": ["BucketOwner", "Requester"]}}}
          """);

  private static final int MAX_NAME_LENGTH = 63;
  private static final String SAVED_KEY = "kmsKey/";

  @Override
  public List<Reference> references(BucketSpec spec) {
    return List.of(CloudAccount.of(spec));
  }

  @Override
  public List<Problem> problems(BucketSpec spec) {
    return BucketRules.problems(spec);
  }

  @Override
  public Blueprint blueprint(BucketSpec spec, Context context) {
    var place = Placement.of(spec, context, MAX_NAME_LENGTH);
    var save = new TreeMap<>(context.saved());
    save.putAll(place.save());
    if (spec.kmsKeyArn() != null) {
      save.put(SAVED_KEY + spec.kmsKeyArn(), spec.kmsKeyArn());
    }
    var keys = List.copyOf(Maps.filterKeys(save, key -> key.startsWith(SAVED_KEY)).values());
    var arn = "arn:" + place.account().partition() + ":s3:::" + place.name();
    return new Blueprint(
        save,
        Outputs.of(
            new BucketOutputs(
                place.name(), arn, place.region(), place.account().accountId(), keys)),
        List.of(new Stage("bucket", _ -> new BucketStep(spec, place, arn))),
        _ -> Optional.of(binding(place)));
  }

  /** The first three keys are qontract-reconcile's, and the rest servicebinding.io's. */
  private static Binding binding(Placement place) {
    var uri =
        URI.create(
            requireNonNullElse(
                place.account().endpoint(),
                "https://s3." + place.region() + "." + place.account().dnsSuffix()));
    var defaultPort = uri.getScheme().equals("https") ? 443 : 80;
    var files =
        Map.of(
            "bucket", place.name(),
            "aws_region", place.region(),
            "endpoint", uri.getAuthority(),
            "type", "s3",
            "provider", "aws",
            "host", requireNonNullElse(uri.getHost(), uri.getAuthority()),
            "port", Integer.toString(uri.getPort() < 0 ? defaultPort : uri.getPort()),
            "uri", "s3://" + place.name());
    var variables =
        files.entrySet().stream()
            .collect(toMap(it -> Api.variable(it.getKey()), Map.Entry::getValue));
    return new Binding("servicebinding.io/s3", files, variables, null);
  }
}
