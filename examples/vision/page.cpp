#include "examples/vision/page.h"

#include <opencv2/calib3d.hpp>  // where OpenCV 5 has parts of imgproc
#include <opencv2/imgproc.hpp>
#include <string>
#include <string_view>

namespace gstcl {
namespace {

constexpr int kFont = cv::FONT_HERSHEY_COMPLEX;
constexpr double kLinesAcross = 76;  // the page's width in line pitches

std::string random_word(cv::RNG& random) {
  constexpr std::string_view kLetters = "eeeeeettttaaaaoooiiinnnssshhhrrrddllcumwfgypbvk";
  std::string word(random.uniform(2, 9), ' ');
  for (char& letter : word) letter = kLetters[random.uniform(0, static_cast<int>(kLetters.size()))];
  return word;
}

// `weight` is the stroke's width as a share of `pitch`.
void set_line(cv::Mat& ink, cv::Point start, int width, int pitch, double weight, cv::RNG& random) {
  const int stroke = std::max(1, cvRound(weight * pitch));
  const double scale = cv::getFontScaleFromHeight(kFont, std::max(3, pitch * 3 / 5));
  std::string line;
  for (std::string longer; cv::getTextSize(longer, kFont, scale, stroke, nullptr).width < width;) {
    line = longer;
    longer += random_word(random) + ' ';
  }
  cv::putText(ink, line, start, kFont, scale, 255, stroke, cv::LINE_AA);
}

void draw_bar_chart(cv::Mat ink, int pitch, cv::RNG& random) {
  ink = 0;
  const cv::Rect frame(0, pitch / 2, ink.cols, ink.rows - pitch);
  cv::rectangle(ink, frame, 255, 1 + pitch / 16);
  for (int x = pitch; x + 2 * pitch < ink.cols; x += 5 * pitch / 2) {
    const int height = cvRound(frame.height * random.uniform(0.2, 0.9));
    cv::rectangle(ink, {x, frame.br().y - height, 3 * pitch / 2, height}, random.uniform(200, 256), cv::FILLED);
  }
}

// 255 is full cover.
cv::Mat typeset(cv::Size size, cv::RNG& random) {
  constexpr int kColumns = 3;
  cv::Mat ink = cv::Mat::zeros(size, CV_8UC1);
  const int pitch = std::max(6, cvRound(size.width / kLinesAcross)), margin = 2 * pitch, top = 7 * pitch;
  const int column_pitch = (size.width - margin) / kColumns, width = column_pitch - margin;
  set_line(ink, {margin, 5 * pitch}, size.width - 2 * margin, 4 * pitch, 0.11, random);
  for (int column = 0; column < kColumns; ++column) {
    for (int y = top + pitch; y < size.height - margin; y += pitch) {
      const bool ends_paragraph = random.uniform(0, 8) == 0;
      set_line(ink, {margin + column * column_pitch, y}, ends_paragraph ? width / 2 : width, pitch, 0.05, random);
      if (ends_paragraph) y += pitch;
    }
  }
  const cv::Rect figure(margin + random.uniform(0, kColumns) * column_pitch,
                        top + random.uniform(2, 16) * pitch + pitch / 4, width, 12 * pitch);
  if (width > 0 && figure.br().y < size.height) draw_bar_chart(ink(figure), pitch, random);
  return ink;
}

}  // namespace

cv::Mat draw_page(cv::Size size, int seed) {
  cv::RNG random(seed + 1);
  cv::Mat cover;
  typeset(size, random).convertTo(cover, CV_32F, 1.0 / 255);
  const cv::Mat skew = cv::getRotationMatrix2D(cv::Point2f(size / 2), random.uniform(-1.0, 1.0), 1);
  cv::warpAffine(cover.clone(), cover, skew, size);
  cv::GaussianBlur(cover, cover, {}, 0.7);

  cv::Mat light(3, 4, CV_32F), noise(size, CV_32F);
  random.fill(light, cv::RNG::UNIFORM, 0.75, 1);
  cv::resize(light, light, size, 0, 0, cv::INTER_CUBIC);
  random.fill(noise, cv::RNG::NORMAL, 0, 0.015);

  cv::Mat brightness, page;
  cv::Mat(light.mul(1 - 0.85 * cover) + noise).convertTo(brightness, CV_8U, 245);
  const cv::Matx<float, 4, 2> paper_tone{1, 0, 0.96, 0, 0.86, 0, 0, 255};
  cv::transform(brightness, page, paper_tone);
  return page;
}

}  // namespace gstcl
