// A dense layer of a neural network: each output is a dot product of two contiguous rows.
#include "measure.h"
#include <vector>

struct Layer {
  int inputs, outputs;
  std::vector<float> weights, bias;
  void forward(const std::vector<float> &in, std::vector<float> &out) const {
    VECTORIZE_OVER(sample, in.size() / inputs);
      VECTORIZE_OVER(o, outputs);
        float sum = bias[o];
        for (int i = 0; i < inputs; ++i)
          sum += in[sample * inputs + i] * weights[o * inputs + i];
        out[sample * outputs + o] = std::max(sum, 0.0f);
      END_VECTORIZE;
    END_VECTORIZE;
  }
};

int main() {
  Random random;
  const int batch = 128;
  Layer layer{400, 300, {}, {}};
  layer.weights.resize(layer.inputs * layer.outputs);
  layer.bias.resize(layer.outputs);
  std::vector<float> in(batch * layer.inputs), out(batch * layer.outputs);
  for (auto *values : {&layer.weights, &layer.bias, &in})
    for (float &value : *values)
      value = random() - 0.5;
  return measure([&] { layer.forward(in, out); }, [&] { return total(out); });
}
