package dev.chandler.sandbox.elasticache;

import java.util.regex.Pattern;

/** A group's engine, node type and parameter group. Changes may wait for the maintenance window. */
record Setup(Engine engine, String nodeType, String parameterGroup) {
  private static final Pattern NODE_TYPE =
      Pattern.compile(
          "cache\\.(t(2|3|4g)\\.(micro|small|medium)"
              + "|([mr](4|5|6g|7g|8g)|c[78]gn)\\.(large|(2|4|8|10|12|16|24)?xlarge))");

  Setup {
    if (!NODE_TYPE.matcher(nodeType).matches()) {
      throw Refusals.invalid("Invalid Cache Node Type: " + nodeType);
    }
  }
}
