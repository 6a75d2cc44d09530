package dev.chandler.operator.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Ascii;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.sdk.admission.DecisionLine;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Formats each log event as one line of JSON, which names the object that the event is about. The
 * field names are documented, so do not change them.
 */
final class JsonLayout extends LayoutBase<ILoggingEvent> {
  @Override
  public String doLayout(ILoggingEvent event) {
    var line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("level", Ascii.toLowerCase(event.getLevel().toString()))
            .put("logger", event.getLoggerName())
            .put("message", event.getFormattedMessage());
    ObjectKey.current()
        .or(() -> decidedObject(event))
        .ifPresent(
            it ->
                line.put("kind", it.kind())
                    .put("namespace", it.namespace())
                    .put("name", it.name()));
    if (event.getThrowableProxy() != null) {
      line.put("error", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return line.toString();
  }

  /**
   * Returns the object that an admission decision is about. Such decisions are logged outside any
   * reconcile.
   */
  private static Optional<ObjectKey> decidedObject(ILoggingEvent event) {
    var text = event.getLoggerName() + " - " + event.getFormattedMessage();
    return DecisionLine.in(text)
        .filter(_ -> text.startsWith(DecisionLine.LOGGER))
        .map(it -> new ObjectKey(it.kind(), it.namespace(), it.name()));
  }
}
