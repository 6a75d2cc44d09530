package dev.chandler.databricks;

import static java.util.Objects.requireNonNull;

import com.databricks.sdk.core.http.HttpClient;
import com.databricks.sdk.core.http.Request;
import com.databricks.sdk.core.http.Response;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Gives each HTTP call an overall deadline. The SDK's timeout applies to each read, so a response
 * that trickles in never triggers it.
 */
record TimedClient(HttpClient http, Duration limit) implements HttpClient {
  @Override
  public Response execute(Request request) throws IOException {
    var call = new FutureTask<>(() -> http.execute(request));
    Thread.startVirtualThread(call);
    try {
      return call.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new SocketTimeoutException(
          request.getMethod()
              + " "
              + request.getUri().getPath()
              + " passed its deadline of "
              + limit.toSeconds()
              + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The call was interrupted");
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IOException(e.getCause());
    } finally {
      // An interrupt closes a virtual thread's socket.
      call.cancel(true);
    }
  }
}
