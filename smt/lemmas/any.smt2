; A range of one value, or masks of known zeros (j) and ones (k) that cover the word.
(define-fun any.known_value.1 () Bool (=> (within x k zero) (= x k)))
(define-fun any.known_value.2 () Bool (=> (and (= (bvand x j) zero) (= (bvand x k) k) (= (bvor j k) ones)) (= x k)))
