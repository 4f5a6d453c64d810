package infer

import (
	"image"
	"slices"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
	"oledsnake/internal/oled"
)

// maxInferredLength is the maximum length, in bytes, of an image whose size is inferred.
const maxInferredLength = 256 << 10

type partitionKind uint8

const (
	singleImage partitionKind = iota
	grouped                   // one image per inner list
	sequence                  // consecutive images of a stated size
	zeroPadded                // the last page is filled up with zeros
	afterHeader               // the images follow a header
	masked                    // as afterHeader, with interleaved mask bytes
	decoded                   // decoded from another format and packed in decodedOrder
)

const decodedOrder = bitmap.Adafruit

func (k partitionKind) matches(c candidate) bool { return c.kind == k }

// partition is a division of an array's bytes into images of equal length.
type partition struct {
	kind   partitionKind
	images [][]byte
	mask   []byte
	// fixedSize is the only valid image size, or zero.
	fixedSize image.Point
}

func (p *partition) matches(c candidate) bool { return c.partition == p }

// partitionByGroups returns the partitions that follow from the array's nesting, the more likely first.
func partitionByGroups(array *csource.Array) []*partition {
	single := []*partition{{kind: singleImage, images: [][]byte{array.Bytes}}}
	if groups := array.SplitGroups(); len(groups) > 1 {
		return []*partition{{kind: grouped, images: groups}, single[0]}
	}
	return single
}

func (inf *inference) addPartition(kind partitionKind, size image.Point, images ...[]byte) *partition {
	p := &partition{kind: kind, images: images, fixedSize: size}
	inf.partitions = append(inf.partitions, p)
	return p
}

// addDecodedImages adds already decoded images as a partition, with a hard constraint that selects it.
func (inf *inference) addDecodedImages(origin string, images ...*oled.Bitmap) {
	p := inf.addPartition(decoded, images[0].Bounds().Size())
	for _, pixels := range images {
		p.images = append(p.images, decodedOrder.Pack(pixels))
	}
	inf.addConstraint(hard, origin, p.matches)
}

// padLastPage adds a zeroPadded partition if the images end with a partial page at the given width.
func (inf *inference) padLastPage(width int) {
	images := inf.partitions[0].images
	length := len(images[0])
	if length < width || length%width == 0 {
		return
	}
	pageCount := length/width + 1
	padded := inf.addPartition(zeroPadded, image.Pt(width, 8*pageCount))
	for _, data := range images {
		padded.images = append(padded.images, csource.PadWithZeros(data, pageCount*width))
	}
}

// candidate is one possible format of an array.
type candidate struct {
	*partition
	order bitmap.Order
	size  image.Point
	// cost is the number of bits needed to encode the pixels. The correct format usually has the lowest.
	cost float64
	// roughness is a secondary score for dithered images, and 0 for others.
	roughness float64
}

func (c candidate) decodeImage(index int) *oled.Bitmap {
	return c.order.Unpack(c.images[index], c.size)
}

func (c candidate) paddedSize() image.Point { return c.order.PaddedSize(c.size) }

// stride returns the number of bytes in one row, page or column.
func (c candidate) stride() int {
	switch c.order {
	case bitmap.SSD1306:
		return c.size.X
	case bitmap.Column:
		return c.paddedSize().Y / 8
	default:
		return c.paddedSize().X / 8
	}
}

// countLitPixels counts the lit pixels of the first image within area, which may include padding.
func (c candidate) countLitPixels(area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c.order.IsLit(c.images[0], c.size, x, y) {
				count++
			}
		}
	}
	return count
}

func filterCandidates(candidates []candidate, allows func(candidate) bool) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !allows(c) })
}

// listOrders returns only order, or all orders if order is 0.
// Column order is last, because it ties with the transpose in u8g2 order and is much less common.
func listOrders(order bitmap.Order) []bitmap.Order {
	if order == 0 {
		return []bitmap.Order{bitmap.SSD1306, bitmap.Adafruit, bitmap.U8g2, bitmap.Column}
	}
	return []bitmap.Order{order}
}

// listOrderCandidates returns a candidate for each order in which size fits the images of p.
func listOrderCandidates(p *partition, size image.Point) []candidate {
	var candidates []candidate
	for _, order := range bitmap.Orders {
		if order.ByteCount(size) == len(p.images[0]) {
			candidates = append(candidates, candidate{partition: p, order: order, size: size})
		}
	}
	return candidates
}

// listCandidates returns the candidates that fit the array's length, in requiredOrder unless that is 0.
func (inf *inference) listCandidates(requiredOrder bitmap.Order) []candidate {
	var candidates []candidate
	for _, p := range inf.partitions {
		for _, order := range listOrders(requiredOrder) {
			start := len(candidates)
			for _, size := range inf.listSizes(p, order) {
				c := candidate{partition: p, order: order, size: size}
				fits := bitmap.ValidateSize(size) == nil && order.ByteCount(size) == len(p.images[0])
				if fits && (p.kind != decoded || order == decodedOrder) && !slices.Contains(candidates[start:], c) {
					candidates = append(candidates, c)
				}
			}
		}
	}
	return candidates
}

// listSizes returns the sizes to try for a partition: first those without padding, then those in the source.
func (inf *inference) listSizes(p *partition, order bitmap.Order) []image.Point {
	if p.fixedSize != (image.Point{}) {
		return []image.Point{p.fixedSize}
	}
	length := len(p.images[0])
	var sizes []image.Point
	unit := order.PaddedSize(image.Pt(1, 1)) // the pixels of one byte
	for divisor := 1; divisor*divisor <= length && length <= maxInferredLength; divisor++ {
		for _, columns := range []int{length / divisor, divisor} {
			size := image.Pt(columns*unit.X, length/columns*unit.Y)
			// Inner lists of one page each are parts of a single image.
			if length%divisor == 0 && isPlausibleSize(size, order) && (p.kind != grouped || size.Y > 8) {
				sizes = append(sizes, size)
			}
		}
	}
	for _, size := range inf.extraSizes {
		if size.Y == 0 {
			size.Y = length * 8 / order.PaddedSize(size).X
		}
		sizes = append(sizes, size)
	}
	return sizes
}

// isPlausibleSize rejects extreme aspect ratios. They can score well for an animation,
// because each image becomes one line and consecutive lines are then similar.
func isPlausibleSize(size image.Point, order bitmap.Order) bool {
	const minSide, maxUnrestrictedLength, maxAspectRatio = 4, 128, 8
	lineLength, lineCount := size.X, size.Y
	if order == bitmap.Column {
		lineLength, lineCount = lineCount, lineLength
	}
	isTooLong := order != bitmap.SSD1306 && lineLength > max(maxUnrestrictedLength, maxAspectRatio*lineCount)
	return min(lineLength, lineCount) >= minSide && !isTooLong
}

// listSequenceCandidates returns the candidates that divide the array into consecutive images of one of sizes.
func (inf *inference) listSequenceCandidates(sizes []image.Point) []candidate {
	var candidates []candidate
	for _, size := range sizes {
		for _, order := range listOrders(inf.order) {
			length := order.ByteCount(size)
			if len(inf.Bytes)%length == 0 && len(inf.Bytes)/length <= bitmap.MaxCount {
				p := &partition{kind: sequence, images: slices.Collect(slices.Chunk(inf.Bytes, length))}
				candidates = append(candidates, candidate{partition: p, order: order, size: size})
			}
		}
	}
	return candidates
}
