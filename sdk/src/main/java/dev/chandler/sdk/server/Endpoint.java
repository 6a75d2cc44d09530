package dev.chandler.sdk.server;

import com.sun.net.httpserver.HttpExchange;
import dev.chandler.runtime.json.StoredJson;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Request;
import dev.chandler.sdk.Verdict;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.admission.Review;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Serves one stage of one module: reads a review within the size limits, and answers before the
 * timeout.
 */
final class Endpoint {
  /**
   * How much of a body is read before the limits on large bodies apply. Most bodies are much
   * smaller.
   */
  private static final int SMALL_BYTES = 256 << 10;

  /** A large body's tree takes several times its size, so only a few are held at once. */
  private static final Semaphore LARGE = new Semaphore(2, true);

  private static final Pattern TIMEOUT = Pattern.compile("timeout=(\\d{1,2})s");

  private final Admission admission;
  private final Deadlines deadlines;
  private final DecisionReporter reports;

  Endpoint(Admission admission, Deadlines deadlines, MeterRegistry meters) {
    this.admission = admission;
    this.deadlines = deadlines;
    this.reports = new DecisionReporter(admission, meters);
  }

  void serve(HttpExchange exchange) throws IOException {
    long began = System.nanoTime();
    long due = began + timeout(exchange).toNanos();
    var in = exchange.getRequestBody();
    long declared = declaredLength(exchange);
    var start = new byte[(int) Math.min(declared < 0 ? SMALL_BYTES : declared, SMALL_BYTES)];
    int count = in.readNBytes(start, 0, start.length);
    if (count < SMALL_BYTES) {
      decide(exchange, start, count, began, due);
    } else if (declared > AdmissionServer.MAX_BODY_BYTES) {
      refuseAsTooLarge(exchange, start);
    } else if (!admitLarge(due)) {
      refuse(exchange, start, 429, "too many large objects are being checked; try again");
    } else {
      try {
        var rest = in.readNBytes(AdmissionServer.MAX_BODY_BYTES - count + 1);
        if (count + rest.length > AdmissionServer.MAX_BODY_BYTES) {
          refuseAsTooLarge(exchange, start);
          return;
        }
        var body = Arrays.copyOf(start, count + rest.length);
        System.arraycopy(rest, 0, body, count, rest.length);
        decide(exchange, body, body.length, began, due);
      } finally {
        LARGE.release();
      }
    }
  }

  private void decide(HttpExchange exchange, byte[] body, int length, long began, long due)
      throws IOException {
    Request request;
    try {
      request = new Request(StoredJson.review(body, length).path("request"));
    } catch (IOException | IllegalArgumentException unreadable) {
      // The parser's message is left out, since it may quote the object.
      refuse(exchange, body, 400, "the AdmissionReview is malformed, or nested too deeply");
      return;
    }
    var review = admission.review(request);
    var call = deadlines.begin(due, () -> send(exchange, request, review.cutShort(), began));
    Decision decision;
    boolean inTime;
    try {
      decision = review.run();
    } finally {
      inTime = call.finish();
    }
    if (inTime) {
      send(exchange, request, decision, began);
    }
  }

  private void send(HttpExchange exchange, Request request, Decision decision, long began) {
    try {
      ReviewCodec.answer(exchange, request.uid(), decision);
    } catch (IOException hungUp) {
      exchange.close();
    }
    reports.decided(request, decision, System.nanoTime() - began);
  }

  private void refuseAsTooLarge(HttpExchange exchange, byte[] start) throws IOException {
    refuse(
        exchange,
        start,
        413,
        "the object is too large to check: its review is over the limit of "
            + (AdmissionServer.MAX_BODY_BYTES >> 20)
            + " MiB");
  }

  /**
   * Rejects a call, with a denial if its uid can be read. Under the failure policy {@code Ignore},
   * an HTTP error would admit the object unchecked.
   */
  private void refuse(HttpExchange exchange, byte[] start, int code, String why)
      throws IOException {
    reports.refused(why);
    // Skip the rest of the body, since a sender that is cut off while writing never reads the
    // answer. JSON escapes can make a review six times as large.
    var _ = exchange.getRequestBody().skip(6L * AdmissionServer.MAX_BODY_BYTES);
    var uid = ReviewCodec.uid(start);
    if (uid.isPresent()) {
      ReviewCodec.answer(exchange, uid.get(), Verdict.deny(code, why));
    } else {
      ReviewCodec.fail(exchange, code);
    }
  }

  private static boolean admitLarge(long due) {
    try {
      return LARGE.tryAcquire(due - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static long declaredLength(HttpExchange exchange) {
    var header = exchange.getRequestHeaders().getFirst("Content-Length");
    return header == null ? -1 : Long.parseLong(header);
  }

  private Duration timeout(HttpExchange exchange) {
    var limit = admission.settings().webhook().timeout();
    var query = exchange.getRequestURI().getRawQuery();
    if (query != null) {
      var given = TIMEOUT.matcher(query);
      limit = given.matches() ? Duration.ofSeconds(Long.parseLong(given.group(1))) : limit;
    }
    return Review.timeWithin(limit);
  }
}
