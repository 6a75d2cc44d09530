package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Problem;
import dev.chandler.tofu.Lookup;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The rules for AWS tags, and the tags that say who owns a resource. */
public final class Tags {
  public static final String OWNER = Api.GROUP + "/owner";

  /** The tag that names the cluster which may change the resource, as a {@link ClusterClaim}. */
  public static final String CLUSTER = Api.GROUP + "/cluster";

  /** The tag on an adopted resource. It records the adoption even if the Ledger is lost. */
  public static final String ADOPTED = Api.GROUP + "/adopted";

  private static final Pattern ALLOWED = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+@-]*");
  private static final int MAX_KEY = 128;
  private static final int MAX_VALUE = 256;

  private Tags() {}

  /**
   * Merges the spec's tags, the Account's forced tags and Chandler's own. IAM ignores the case of
   * keys, so a team's {@code Owner} must yield to a forced {@code owner}.
   */
  static Map<String, String> merge(
      Map<String, String> own,
      Map<String, String> forced,
      BlueprintContext context,
      boolean adopted) {
    var all = new TreeMap<>(own);
    all.keySet().removeIf(key -> forced.keySet().stream().anyMatch(key::equalsIgnoreCase));
    all.putAll(forced);
    all.put(OWNER, context.address().mark());
    if (context.claim() != null) {
      all.put(CLUSTER, context.claim().toString());
    }
    if (adopted) {
      all.put(ADOPTED, "true");
    }
    return all;
  }

  /** Who owns a resource, according to the attributes that the provider has read. */
  public static Lookup.Found ownerIn(JsonNode attributes) {
    return Lookup.Found.taggedWith(in(attributes, OWNER));
  }

  static Optional<String> in(JsonNode attributes, String key) {
    return Optional.ofNullable(attributes.path("tags").path(key).textValue());
  }

  public static List<Problem> problems(Map<String, String> tags) {
    return new TreeMap<>(tags)
        .entrySet().stream()
            .flatMap(
                tag ->
                    fault(tag.getKey(), tag.getValue())
                        .map(why -> new Problem("spec.tags." + tag.getKey(), why))
                        .stream())
            .toList();
  }

  private static Optional<String> fault(String key, String value) {
    var lower = key.toLowerCase(Locale.ROOT);
    if (lower.startsWith("aws:") || lower.startsWith(Api.GROUP + "/")) {
      return Optional.of("keys that start with aws: or " + Api.GROUP + "/ are reserved");
    }
    if (key.isEmpty() || length(key) > MAX_KEY || length(value) > MAX_VALUE) {
      return Optional.of(
          "AWS allows 1 to "
              + MAX_KEY
              + " characters in a tag's key, and up to "
              + MAX_VALUE
              + " in its value");
    }
    if (!ALLOWED.matcher(key + value).matches()) {
      return Optional.of("AWS allows only letters, digits, spaces and _ . : / = + - @ in a tag");
    }
    return Optional.empty();
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
