package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.chandler.api.Limit;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.FieldPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares a spec with the limits of its Preset. */
public record FieldLimits<S>(KindType<S, ?> kind, String preset, Map<String, Limit> limits) {
  /** What to do about any breach. */
  public static final String FIX =
      "Change the spec, or ask the platform team to change the Preset's spec.limits.";

  private static final int LONGEST_VALUE = 80;

  /**
   * A value that a limit does not allow.
   *
   * @param field where the value is, which may be an override of the limited field
   * @param rule what the Preset does, such as "allows at most 500"
   * @param source says where the value comes from, after it in a message; empty if from the spec
   */
  public record Breach(
      FieldPath limited,
      String field,
      JsonNode value,
      AllowedValues allowed,
      String rule,
      String source) {
    private Breach(
        FieldPath limited, String field, JsonNode value, AllowedValues allowed, String rule) {
      this(limited, field, value, allowed, rule, "");
    }

    private Breach withSourceIn(ActualSpec<?> spec) {
      return spec.isTemplates(limited, field)
          ? new Breach(limited, field, value, allowed, rule, ", " + templateDefault(spec))
          : this;
    }

    private String shown() {
      return value.isMissingNode()
          ? "unset"
          : Ascii.truncate(value.toString(), LONGEST_VALUE, "...");
    }

    private boolean isOfSameRule(Breach other) {
      return limited.equals(other.limited) && rule.equals(other.rule);
    }
  }

  public boolean isEmpty() {
    return limits.isEmpty();
  }

  /** Whether a limit keeps a field from growing without end. */
  public boolean bounds(String field) {
    var limit = limits.get(field);
    return limit != null && Double.isFinite(AllowedValues.of(limit).highest());
  }

  public List<Breach> breaches(ActualSpec<S> spec) {
    return new TreeMap<>(limits)
        .entrySet().stream()
            .flatMap(it -> breaches(spec, new FieldPath(it.getKey()), it.getValue()))
            .toList();
  }

  /**
   * The breaches that go further than what the resource already has. A value may stay as it is or
   * move towards its limit, so a lowered limit refuses nothing that runs.
   *
   * @param running each account of what the resource has now
   */
  public List<Breach> newBreaches(ActualSpec<S> wanted, List<ActualSpec<S>> running) {
    var all = breaches(wanted);
    var refused = new ArrayList<>(all);
    for (var each : running) {
      refused.retainAll(beyond(all, breaches(each)));
    }
    return refused;
  }

  /** One earlier breach excuses one later, so a list cannot gain items outside its limit. */
  private static List<Breach> beyond(List<Breach> wanted, List<Breach> earlier) {
    var unused = new ArrayList<>(earlier);
    var rest = new ArrayList<Breach>();
    for (var breach : wanted) {
      unused.stream()
          .filter(it -> it.isOfSameRule(breach))
          .filter(it -> breach.allowed().isNoFurtherOut(breach.value(), it.value()))
          .min(Comparator.comparingDouble(it -> it.allowed().distance(it.value())))
          .ifPresentOrElse(unused::remove, () -> rest.add(breach));
    }
    return rest;
  }

  /** Says why a breach is refused. */
  public Problem refusal(Breach breach, List<ActualSpec<S>> running) {
    var now =
        running.stream()
            .flatMap(it -> breaches(it).stream())
            .filter(it -> it.isOfSameRule(breach) && !it.value().isMissingNode())
            .findFirst();
    return new Problem(
        breach.field(),
        "would be %s, and Preset %s %s%s"
            .formatted(
                breach.shown() + breach.source(),
                preset,
                breach.rule(),
                now.map(it -> ". It may keep the " + it.shown() + " that it has").orElse("")));
  }

  /** Says that a breach is let stand. */
  public String remark(Breach breach) {
    return "%s is %s, although Preset %s %s. It may stay so, or move towards that limit"
        .formatted(breach.field(), breach.shown() + breach.source(), preset, breach.rule());
  }

  private Stream<Breach> breaches(ActualSpec<S> spec, FieldPath path, Limit limit) {
    var allowed = AllowedValues.of(limit);
    var hiddenBy = spec.hiddenBy(path).orElse(null);
    if (hiddenBy != null) {
      return Stream.of(
          new Breach(
              path,
              hiddenBy,
              TextNode.valueOf("spec." + path),
              allowed,
              "has a limit on that field, which needs a plain value"));
    }
    var values = spec.values(path);
    var outside =
        Stream.concat(
            values.stream()
                .filter(FieldPath.Value::isSet)
                .flatMap(FieldPath.Value::items)
                .filter(it -> !allowed.contains(it.node()))
                .map(it -> new Breach(path, it.field(), it.node(), allowed, "allows " + allowed)),
            Stream.ofNullable(limit.maxItems()).flatMap(it -> longLists(values, path, it)));
    return Streams.concat(
        omissions(spec.ownValues(path), path, limit),
        unknownDefaults(spec, path, allowed),
        outside.map(it -> it.withSourceIn(spec)),
        growth(spec, path, allowed));
  }

  private static String templateDefault(ActualSpec<?> spec) {
    return "the " + spec.defaults().kind() + "'s default";
  }

  private static Stream<Breach> unknownDefaults(
      ActualSpec<?> spec, FieldPath path, AllowedValues allowed) {
    var rule = "needs a value, since " + templateDefault(spec) + " cannot be checked";
    return spec.defaults().unknown().stream()
        .filter(path::isWithin)
        .sorted()
        .map(it -> new Breach(path, "spec." + it, MissingNode.getInstance(), allowed, rule));
  }

  private Stream<Breach> omissions(List<FieldPath.Value> values, FieldPath path, Limit limit) {
    var required = limit.required();
    var unset =
        values.isEmpty() && Boolean.TRUE.equals(required)
            ? List.of("spec." + path)
            : values.stream().filter(it -> !it.isSet()).map(FieldPath.Value::field).toList();
    // A region is unset only where the Account is not known, and that always has one.
    if (unset.isEmpty()
        || path.text().equals("region")
        || !(required == null ? isSingleField(path) : required)) {
      return Stream.empty();
    }
    var allowed = AllowedValues.of(limit);
    var rule =
        "needs a value" + (allowed.isRange() || !allowed.choices().isEmpty() ? ": " + allowed : "");
    return unset.stream().map(it -> new Breach(path, it, MissingNode.getInstance(), allowed, rule));
  }

  private boolean isSingleField(FieldPath path) {
    return path.in(kind.schema().at("/properties/spec")) instanceof FieldPath.Named named
        && !List.of("array", "object").contains(named.schema().path("type").asText());
  }

  private static Stream<Breach> longLists(List<FieldPath.Value> values, FieldPath path, int most) {
    return values.stream()
        .filter(it -> it.node().size() > most)
        .map(
            it ->
                new Breach(
                    path,
                    it.field(),
                    IntNode.valueOf(it.node().size()),
                    AllowedValues.upTo(most),
                    "allows at most " + most + " as the number of its items"));
  }

  /** A limit on a field also binds how far that may grow, unless the ceiling has its own. */
  private Stream<Breach> growth(ActualSpec<S> spec, FieldPath path, AllowedValues allowed) {
    var ceiling = kind.sizing().ceilings().get(path.text());
    if (ceiling == null || bounds(ceiling)) {
      return Stream.empty();
    }
    var most = AllowedValues.upTo(allowed.highest());
    var rule = "lets spec." + path + " grow to " + most;
    return spec.values(new FieldPath(ceiling)).stream()
        .filter(it -> it.isSet() && !most.contains(it.node()))
        .filter(it -> !Numbers.in(it.node()).equals(Numbers.in(spec.tree().path(path.text()))))
        .map(it -> new Breach(path, it.field(), it.node(), most, rule));
  }
}
