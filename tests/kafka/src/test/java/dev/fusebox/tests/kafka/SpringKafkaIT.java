package dev.fusebox.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.Wire;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;

/** Kafka's clients beneath Spring's template and listener container. */
class SpringKafkaIT {
  private static AutoCloseable listen(Topic topic, Object listener) {
    ContainerProperties properties = new ContainerProperties(topic.name);
    properties.setMessageListener(listener);
    properties.setPollTimeout(100);
    var container =
        new KafkaMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<>(topic.settings()), properties);
    container.start();
    return container::stop;
  }

  @Test
  void aTemplatesSendFailsInItsFuture() throws Exception {
    try (Topic topic = new Topic()) {
      var producers = new DefaultKafkaProducerFactory<String, String>(topic.settings());
      var template = new KafkaTemplate<>(producers);
      topic.inject("error", "delay=500ms", "first=1");
      assertThatThrownBy(() -> template.send(topic.name, "a").get())
          .hasRootCauseInstanceOf(TimeoutException.class);
      template.send(topic.name, "b").get();
      producers.destroy();
      assertThat(topic.log()).containsExactly("b");
    }
  }

  @Test
  void aListenerOutlivesErrorsAndGetsEveryRecordAndTheRepeatedOneTwice() throws Exception {
    try (Topic topic = new Topic()) {
      topic.fill("a", "b", "c");
      topic.inject("error", "first=2", "command=poll");
      topic.inject("twice", "nth=2");
      topic.inject("error", "first=1", "command=commit");
      List<String> got = new CopyOnWriteArrayList<>();
      try (var unused =
          listen(topic, (MessageListener<String, String>) record -> got.add(record.value()))) {
        Topic.eventually(() -> assertThat(topic.committedBy(topic.name)).isEqualTo(3));
      }
      assertThat(got).containsExactly("a", "b", "b", "c");
      assertThat(topic.hits()).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWiringShowsWhatAListenerCalls(boolean inBatches) throws Exception {
    try (Topic topic = new Topic();
        Topic onward = new Topic()) {
      topic.fill("a", "b", "c");
      var producer = onward.producer();
      MessageListener<String, String> each =
          record -> {
            var unused = producer.send(onward.record(record.value()));
          };
      BatchMessageListener<String, String> all = records -> records.forEach(each::onMessage);
      try (var unused = listen(topic, inBatches ? all : each)) {
        Topic.eventually(() -> assertThat(topic.committedBy(topic.name)).isEqualTo(3));
      }
      assertThat(topic.stats().wires())
          .filteredOn(wire -> wire.source() == Wire.Source.REQUEST)
          .containsExactly(new Wire(onward.target, Wire.Source.REQUEST, 3, 3));
    }
  }
}
