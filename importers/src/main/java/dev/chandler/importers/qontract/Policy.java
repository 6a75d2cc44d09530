package dev.chandler.importers.qontract;

import dev.chandler.core.Json;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A field that has an IAM policy, or a part of one, as a map or as JSON text. */
record Policy(Field field) {
  private static final Pattern EXPRESSION = Pattern.compile("(?<![$])[$]\\{|(?<!%)%\\{");

  /** The policy as AWS has it. Empty if there is none, or only Terraform could work it out. */
  Optional<String> text() {
    var text = text(Map.of());
    if (text.isEmpty() && field.json().isPresent()) {
      field.omit("has an expression that only Terraform can work out, so it stays in AWS as it is");
    }
    return text;
  }

  /** Like {@link #text()}, but fills in variables first, and adds no remark. */
  Optional<String> text(Map<String, String> variables) {
    return field
        .json()
        .map(it -> filled(it.toString(), variables))
        .filter(it -> !EXPRESSION.matcher(it).find())
        .map(it -> it.replace("$${", "${").replace("%%{", "%{"));
  }

  private static String filled(String json, Map<String, String> variables) {
    var text = json;
    for (var each : variables.entrySet()) {
      var quoted = Json.write(each.getValue());
      text = text.replace("${" + each.getKey() + "}", quoted.substring(1, quoted.length() - 1));
    }
    return text;
  }
}
