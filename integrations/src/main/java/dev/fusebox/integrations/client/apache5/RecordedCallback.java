package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import java.io.IOException;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.jspecify.annotations.Nullable;

/** Records a call when the head of its response, or its failure, goes up the chain. */
final class RecordedCallback implements AsyncExecCallback {
  private final ClientCall call;
  private final AsyncExecCallback above;

  RecordedCallback(ClientCall call, AsyncExecCallback above) {
    this.call = call;
    this.above = above;
  }

  @Override
  public @Nullable AsyncDataConsumer handleResponse(
      HttpResponse response, @Nullable EntityDetails entity) throws HttpException, IOException {
    call.answered(Apache5Heads.of(response));
    return above.handleResponse(response, entity);
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    above.handleInformationResponse(response);
  }

  @Override
  public void completed() {
    above.completed();
  }

  @Override
  public void failed(Exception failure) {
    call.end(failure);
    above.failed(failure);
  }
}
